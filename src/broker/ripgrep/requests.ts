// Ripgrep only names the files that are worth reading. To name too many costs time; to miss one is a wrong answer.
import { isAbsolute, join } from "node:path";
import { messageOf, ToolError } from "../../errors.ts";
import type { BrokerService } from "../../messages.ts";
import { isGranted } from "../../permissions.ts";
import { type Outcome, run } from "../run.ts";
import { isReadable, type Scope } from "../scope.ts";
import { verifiedRipgrep } from "./binary.ts";
import { FLAGS, inGroups, patternsFor, SKIPPED_FOR_SIZE } from "./command_line.ts";

const TIME_LIMIT_MS = 20_000;
const OUTPUT_LIMIT = 32 * 1024 * 1024;
/** Ripgrep matches within a line, and other encodings spell other characters in other ways. */
const USABLE_LITERAL = /^[^\n\P{ASCII}]+$/u;
const EXIT = { found: 0, none: 1, someFailed: 2 };

type Request = Parameters<BrokerService["candidateFiles"]>[0];
type Search = (mode: string, folders: string[]) => Promise<Outcome>;

export async function candidateFiles(request: Request, scope: Scope): Promise<string[] | undefined> {
  const { literals, ignoreCase } = request;
  const folders = request.folders.filter((folder) => isFolderInRoots(folder, scope));
  if (literals.length === 0 || !literals.every((literal) => USABLE_LITERAL.test(literal))) return undefined;

  const deadline = performance.now() + TIME_LIMIT_MS;
  const search: Search = async (mode, group) => {
    const outcome = await run({
      program: verifiedRipgrep(scope),
      args: [...FLAGS, ignoreCase ? "--ignore-case" : "--case-sensitive", mode, "--", ...group],
      stdin: patternsFor(literals),
      timeLimitMs: deadline - performance.now(),
      outputLimit: OUTPUT_LIMIT,
    });
    if (outcome.stopped || !Object.values(EXIT).includes(outcome.code)) throw new Error("ripgrep did not finish");
    return outcome;
  };
  try {
    const found: string[][] = [];
    for (const group of inGroups(folders, scope.machine.os)) found.push(await candidatesIn(group, search));
    return found.flat();
  } catch {
    return undefined;
  }
}

export async function ripgrepStatus(scope: Scope): ReturnType<BrokerService["ripgrepStatus"]> {
  try {
    const { code, stdout } = await run({
      program: verifiedRipgrep(scope),
      args: ["--no-config", "--version"],
      timeLimitMs: TIME_LIMIT_MS,
      outputLimit: OUTPUT_LIMIT,
    });
    const version = /^ripgrep (\S+)/.exec(stdout)?.[1];
    return version ? { version } : { problem: `it ended with code ${code} when asked for its version` };
  } catch (error) {
    return { problem: messageOf(error) };
  }
}

async function candidatesIn(folders: string[], search: Search): Promise<string[]> {
  const hits = await search("--files-with-matches", folders);
  if (hits.code !== EXIT.someFailed && !SKIPPED_FOR_SIZE.test(hits.stderr)) return namedBy(hits);
  // Some file was not read. Names in messages are ambiguous, so ask instead which files were read and hold nothing.
  const cleared = new Set(namedBy(await search("--files-without-match", folders)));
  return folders.flatMap(filesIn).filter((path) => !cleared.has(path));
}

function namedBy({ stdout }: Outcome): string[] {
  return stdout.split("\0").slice(0, -1);
}

function filesIn(folder: string): string[] {
  return [...Deno.readDirSync(folder)].filter(({ isFile }) => isFile).map(({ name }) => join(folder, name));
}

/** False for what is no longer a folder. Throws NOT_ALLOWED if it is spelled, or really lies, outside the roots. */
function isFolderInRoots(folder: string, scope: Scope): boolean {
  const requireInRoots = (path: string): void => {
    if (isAbsolute(path) && isReadable(path, scope) && isGranted({ name: "read", path })) return;
    const hint = "Search a folder inside a root that list_allowed_directories shows.";
    throw new ToolError("NOT_ALLOWED", `${folder} is outside the roots.`, hint);
  };
  requireInRoots(folder);
  try {
    const real = Deno.realPathSync(folder);
    if (real !== folder) requireInRoots(real);
    return Deno.statSync(real).isDirectory;
  } catch (error) {
    if (error instanceof Deno.errors.NotFound || error instanceof Deno.errors.NotADirectory) return false;
    throw error;
  }
}
