// Ripgrep only names the files that are worth reading. A false positive costs time; a false negative is a wrong answer.
import { messageOf } from "../../base/errors.ts";
import type { BrokerService } from "../../threads/broker_messages.ts";
import { canCapMemory } from "../programs/memory_cap.ts";
import { run, type RunResult } from "../programs/run.ts";
import type { Scope } from "../scope.ts";
import { verifiedRipgrep } from "./binary.ts";
import { FLAGS, inGroups, searchFor, SIZE_FLAGS, SKIPPED_FOR_SIZE } from "./command_line.ts";
import { filesIn, isFolderInRoots } from "./folders.ts";

const TIME_LIMIT_MS = 20_000;
const OUTPUT_LIMIT = 32 * 1024 * 1024;
const MEMORY_LIMIT = 256 * 1024 * 1024;
/** Ripgrep matches within a line. */
const USABLE_LITERAL = /^[^\n\p{Surrogate}]+$/u;
const EXIT = { found: 0, none: 1, someFailed: 2 };

type Request = Parameters<BrokerService["candidateFiles"]>[0];
type Search = (mode: string, folders: string[]) => Promise<RunResult>;

export async function candidateFiles(request: Request, scope: Scope): Promise<string[] | undefined> {
  const { literals, ignoreCase } = request;
  const folders = request.folders.filter((folder) => isFolderInRoots(folder, scope));
  if (literals.length === 0 || !literals.every((literal) => USABLE_LITERAL.test(literal))) return undefined;

  const sought = searchFor(literals);
  const deadline = performance.now() + TIME_LIMIT_MS;
  // The cap is the quicker way to bound ripgrep's memory. Once a huge line has run into it, sizes are checked instead.
  let isCapped = canCapMemory();
  const search: Search = async (mode, group) => {
    const flags = [...FLAGS, ...isCapped ? [] : SIZE_FLAGS, ignoreCase ? "--ignore-case" : "--case-sensitive", mode];
    const outcome = await run({
      program: await verifiedRipgrep(scope),
      args: [...flags, ...sought.flags, "--max-depth=1", "--", ...group],
      stdin: sought.patterns,
      timeLimitMs: deadline - performance.now(),
      outputLimit: OUTPUT_LIMIT,
      memoryLimit: isCapped ? MEMORY_LIMIT : undefined,
    });
    if (!outcome.stopped && Object.values(EXIT).includes(outcome.code)) return outcome;
    if (!isCapped || (outcome.stopped && outcome.stopped !== "no memory limit")) {
      throw new Error("ripgrep did not finish");
    }
    isCapped = false;
    return await search(mode, group);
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
      program: await verifiedRipgrep(scope),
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

function namedBy({ stdout }: RunResult): string[] {
  return stdout.split("\0").slice(0, -1);
}
