// The actions that change nothing.
import { ToolError } from "../../base/errors.ts";
import { LIMITS } from "../../base/limits.ts";
import { namedList } from "../../base/wording.ts";
import type { GitRequest } from "../../threads/git_messages.ts";
import type { Answer } from "./answer.ts";
import { followedLog, oldVersion } from "./one_file.ts";
import { maskCredentials } from "./remote_url.ts";
import type { Repository } from "./repository.ts";

/** No diff may run a program, or look inside a submodule's work tree. */
export const SAFE_DIFF = [
  "--no-ext-diff",
  "--no-textconv",
  "--no-color",
  "--ignore-submodules=dirty",
  "--submodule=short",
];
export const NAMES_ONLY = [...SAFE_DIFF, "--name-only", "--no-renames", "-z"];
const FORMS = {
  "stat": ["--stat=200"],
  "name-only": ["--name-only"],
  "full": ["--patch", "--src-prefix=a/", "--dst-prefix=b/"],
};
const DEFAULT_COMMITS = 20;
const COMMIT_LINE = "%h %as %an%d %s";

export function leftOut(names: string[], repository: Repository): string[] {
  return namedList(
    "Left out as secret",
    names.filter((name) => repository.mayName(name)).map((name) => repository.show(name)),
  );
}

export async function status({ paths }: GitRequest, repository: Repository): Promise<Answer> {
  const flags = [
    "--porcelain",
    "-z",
    "--branch",
    "--no-renames",
    "--untracked-files=normal",
    "--ignore-submodules=dirty",
  ];
  const [head, ...entries] = await repository.list(["status", ...flags, ...repository.pathspec(paths)]);
  const lines = entries.filter((entry) => repository.mayName(entry.slice(3)))
    .map((entry) => entry.slice(0, 3) + repository.show(entry.slice(3)))
    .map((entry) => entry.includes("\n") ? entry.slice(0, 3) + JSON.stringify(entry.slice(3)) : entry);
  return { output: [head, ...lines].join("\n"), notes: lines.length === 0 ? ["Nothing has changed."] : [] };
}

export async function diff(request: GitRequest, repository: Repository): Promise<Answer> {
  const revision = request.rev ? [await repository.revision(request.rev, { range: true })] : [];
  return await withoutSecrets(["diff", ...request.staged ? ["--cached"] : [], ...revision], request, repository);
}

export async function show(request: GitRequest, repository: Repository): Promise<Answer> {
  if (request.output === "file") return await oldVersion(request, repository);
  const id = await repository.revision(request.rev ?? "HEAD");
  const heading = await repository.run(["log", "-1", "--format=medium", "--date=iso", "--no-mailmap", id, "--"]);
  const changes = await withoutSecrets(["show", "--format=", "--diff-merges=first-parent", id], request, repository);
  return { ...changes, output: `${heading.stdout}\n${changes.output}` };
}

async function withoutSecrets(
  command: string[],
  { paths, output }: GitRequest,
  repository: Repository,
): Promise<Answer> {
  if (output === "file") throw new ToolError("VALIDATION", 'output: "file" is for show.', 'Use action: "show".');
  const names = await repository.list([...command, ...NAMES_ONLY, ...repository.pathspec(paths)]);
  const closed = names.filter((name) => !repository.permits(name, "read"));
  const form = [...SAFE_DIFF, ...FORMS[output ?? "stat"], ...repository.relativeNames];
  const args = [...command, ...form, ...repository.pathspec(paths, closed)];
  const { stdout, stopped } = await repository.run(args, { cutAt: LIMITS.gitShown.value });
  return { output: stdout, isCut: stopped !== undefined, notes: leftOut(closed, repository) };
}

export async function log(
  { rev, limit = DEFAULT_COMMITS, paths }: GitRequest,
  repository: Repository,
): Promise<Answer> {
  const revision = rev ? await repository.revision(rev, { range: true }) : await repository.commit("HEAD");
  if (!revision) return { output: "", notes: ["There are no commits yet."] };
  const flags = ["--no-mailmap", `--max-count=${Math.trunc(limit)}`, revision];
  if (paths.length === 1 && await isFileIn(revision, paths[0], repository)) {
    return await followedLog(paths[0], COMMIT_LINE, flags, repository);
  }
  const { stdout, stopped } = await repository.run([
    "log",
    `--format=${COMMIT_LINE}`,
    ...flags,
    ...repository.pathspec(paths),
  ], {
    cutAt: LIMITS.gitShown.value,
  });
  return { output: stdout, isCut: stopped !== undefined };
}

/** Of a range, its newer end counts. */
async function isFileIn(revision: string, path: string, repository: Repository): Promise<boolean> {
  const object = `${revision.split(".").at(-1)}:${repository.nameOf(path)}`;
  return (await repository.attempt(["cat-file", "-t", object])).stdout.trim() === "blob";
}

export async function remote(_: GitRequest, repository: Repository): Promise<Answer> {
  const lines = (await repository.remotes()).flatMap(({ name, fetch, push }) =>
    push.length === 1 && push[0] === fetch
      ? [`${name} ${fetch}`]
      : [`${name} ${fetch} (fetch)`, ...push.map((url) => `${name} ${url} (push)`)]
  );
  return { output: maskCredentials(lines.join("\n")) };
}
