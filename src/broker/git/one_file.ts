// The history of one file: its blame, an old version, and its commits under earlier names.
import { isUtf8 } from "node:buffer";
import { ToolError } from "../../base/errors.ts";
import { LIMITS } from "../../base/limits.ts";
import type { GitRequest } from "../../threads/git_messages.ts";
import type { Answer } from "./answer.ts";
import { requireTracked } from "./known_paths.ts";
import type { Repository } from "./repository.ts";

const SHORT_ID = 8;
/** One line of `git blame --line-porcelain`: the commit, the line's number, the headers and the text. */
const BLAMED_LINE = /([\da-f]{40,}) \d+ (\d+)[^\n]*\n((?:[^\t][^\n]*\n)*)\t([^\n]*)\n/gy;

/** Git's own layout would show a file's earlier names, which may be outside the roots. */
export async function blame({ paths, rev, startLine, endLine }: GitRequest, repository: Repository): Promise<Answer> {
  const revision = rev ? await repository.revision(rev) : undefined;
  const name = onlyFile("blame", paths, repository);
  await requireTracked(paths, repository, revision);
  if (startLine && endLine && endLine < startLine) {
    throw new ToolError("VALIDATION", "end_line is before start_line.", "Both count from 1, inclusive.");
  }
  const range = `-L${Math.trunc(startLine ?? 1)},${endLine ? Math.trunc(endLine) : ""}`;
  const flags = ["--line-porcelain", "--no-textconv", "--no-ignore-revs-file", ...startLine || endLine ? [range] : []];
  const { stdout, stopped } = await repository.run(["blame", ...flags, ...revision ? [revision] : [], "--", name], {
    cutAt: LIMITS.gitOutput.value,
  });
  const lines = Array.from(stdout.matchAll(BLAMED_LINE), ([, id, line, headers, text]) => {
    const origin = /^0+$/.test(id) ? "uncommitted" : `${id.slice(0, SHORT_ID)} ${authorship(headers)}`;
    return `${origin} ${line}: ${text.replace(/\r$/, "")}`;
  });
  return { output: lines.join("\n"), isCut: stopped !== undefined };
}

/** The date, in the author's time zone as `log` gives it, and the author. */
function authorship(headers: string): string {
  const header = (name: string): string => new RegExp(`^${name} (.*)`, "m").exec(headers)?.[1] ?? "";
  const zone = Number(header("author-tz"));
  const seconds = Number(header("author-time")) + Math.trunc(zone / 100) * 3600 + zone % 100 * 60;
  return `${new Date(seconds * 1000).toJSON()?.slice(0, 10)} ${header("author")}`;
}

export async function oldVersion({ paths, rev = "HEAD" }: GitRequest, repository: Repository): Promise<Answer> {
  const name = onlyFile('output: "file"', paths, repository);
  const object = `${await repository.revision(rev)}:${name}`;
  if ((await repository.attempt(["cat-file", "-t", object])).stdout.trim() !== "blob") {
    const hint = "log with that path lists its commits. It may have had another name then.";
    throw new ToolError("NOT_FOUND", `${rev} has no file ${repository.show(name)}.`, hint);
  }
  const { stdout, stdoutBytes, stopped } = await repository.run(["cat-file", "blob", object], {
    cutAt: LIMITS.gitShown.value,
  });
  if (stdout.includes("\0")) {
    throw new ToolError("ENCODING", `${repository.show(name)} is binary or UTF-16 there.`, "restore brings it back.");
  }
  const notes = stopped || isUtf8(stdoutBytes) ? [] : ["It is not UTF-8, so some characters are shown as U+FFFD."];
  return { output: stdout, isCut: stopped !== undefined, notes };
}

/** Follows renames, up to the commit that brought the file into the roots. `flags` hold the limit and the revision. */
export async function followedLog(
  path: string,
  format: string,
  flags: string[],
  repository: Repository,
): Promise<Answer> {
  const form = ["--follow", "--name-only", "-z", `--format=%x00%x00${format}`];
  const { stdout, stopped } = await repository.run(["log", ...form, ...flags, ...repository.pathspec([path])], {
    cutAt: LIMITS.gitShown.value,
  });
  const commits = stdout.split(/\0{2,}/).filter(Boolean).map((commit) => commit.split(/\0\n?/));
  const outside = commits.findIndex(([, name]) => name && repository.isClosed(name));
  return {
    output: commits.slice(0, outside < 0 ? undefined : outside).map(([line]) => line).join("\n"),
    isCut: stopped !== undefined,
    notes: outside < 0 ? [] : ["Before that, the file was outside the roots."],
  };
}

function onlyFile(what: string, paths: string[], repository: Repository): string {
  if (paths.length !== 1) throw new ToolError("VALIDATION", `${what} takes one file.`, "Name it in paths.");
  const name = repository.nameOf(paths[0]);
  if (repository.permits(name, "read")) return name;
  throw new ToolError("NOT_ALLOWED", "That file is protected.", "Ask the user about it.");
}
