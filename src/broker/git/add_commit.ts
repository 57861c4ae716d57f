// add and commit.
import { ToolError } from "../../base/errors.ts";
import type { GitRequest } from "../../threads/git_messages.ts";
import { refuseWritablePrograms } from "./config.ts";
import { isOnDisk, requireTracked } from "./known_paths.ts";
import type { Answer } from "./answer.ts";
import { leftOut, NAMES_ONLY, SAFE_DIFF } from "./read_actions.ts";
import type { Repository } from "./repository.ts";

const COMMIT_HOOKS = ["pre-commit", "prepare-commit-msg", "commit-msg", "post-commit"];
const LARGE = { files: 50, lines: 2000 };
const MEDIUM = { files: 10, lines: 400 };

/** Not `git add`, which would run `git status` in each submodule, under that submodule's own config. */
export async function add({ paths, update, dryRun }: GitRequest, repository: Repository): Promise<Answer> {
  if (paths.length === 0 && !update) {
    throw new ToolError(
      "VALIDATION",
      "add needs paths or update.",
      'paths: ["."] adds everything; update: true adds tracked files.',
    );
  }
  await requireTracked(paths.filter((path) => !isOnDisk(path)), repository);
  const untracked = update ? [] : ["--others", "--exclude-standard"];
  const listed = await repository.list([
    "ls-files",
    "-z",
    "--modified",
    "--deleted",
    ...untracked,
    ...repository.pathspec(paths),
  ]);
  const unmerged = (await repository.list(["ls-files", "-z", "--unmerged", ...repository.pathspec(paths)]))
    .map((entry) => entry.slice(entry.indexOf("\t") + 1));
  const all = [...new Set([...listed, ...unmerged])].sort();
  // A name that ends in a slash is another repository, which only `git submodule add` should bring in.
  const nested = all.filter((name) => name.endsWith("/") && repository.mayName(name)).map((name) =>
    repository.show(name)
  );
  const names = all.filter((name) => !name.endsWith("/") && repository.permits(name, "read"));
  await repository.refuseFiltered(names);
  if (!dryRun && names.length > 0) {
    await repository.run(["update-index", "--add", "--remove", "--replace", "-z", "--stdin"], {
      stdin: `${names.join("\0")}\0`,
    });
  }
  const notes = [
    ...names.length === 0 ? ["Nothing there is changed or new. Ignored files are not added."] : [],
    ...leftOut(all.filter((name) => !repository.permits(name, "read")), repository),
    ...nested.length > 0 ? [`Left out as repositories of their own: ${nested.slice(0, 10).join(", ")}.`] : [],
  ];
  return { output: names.map((name) => `add ${repository.show(name)}`).join("\n"), notes };
}

export async function commit({ message, paths, dryRun }: GitRequest, repository: Repository): Promise<Answer> {
  if (!message?.trim() || message.includes("\0")) {
    throw new ToolError("VALIDATION", "commit needs a message.", "Send one, as plain text.");
  }
  if (paths.length > 0) throw new ToolError("VALIDATION", "commit takes no paths.", "Stage them with add first.");
  refuseWritablePrograms(repository.config, repository.top, repository.scope);
  // Git would explain both of these by running status, submodules included.
  if ((await repository.list(["ls-files", "-z", "--unmerged"])).length > 0) {
    throw new ToolError("CONFLICT", "Some files still have merge conflicts.", "Resolve them, then add them.");
  }
  const staged = await repository.list(["diff", "--cached", ...NAMES_ONLY]);
  if (staged.length === 0 && !await repository.commit("MERGE_HEAD")) {
    throw new ToolError("VALIDATION", "Nothing is staged.", "Stage changes with add first.");
  }
  if (staged.some((name) => repository.isClosed(name))) {
    throw new ToolError(
      "NOT_ALLOWED",
      "The commit would take staged files that are outside the roots, or closed by the owner's rules.",
      "Ask the user to commit or unstage them.",
    );
  }
  const size = (await repository.run(["diff", "--cached", ...SAFE_DIFF, "--shortstat"])).stdout.trim();
  const secrets = staged.filter((name) => !repository.permits(name, "read"));
  const hooks = repository.skippedHooks(...COMMIT_HOOKS);
  const fields: Record<string, string> = { risk: secrets.length > 0 ? "high" : riskOf(size) };
  if (!dryRun) {
    await repository.run(["commit", "--quiet", "--no-status", "--cleanup=whitespace", "--file=-"], { stdin: message });
    fields.commit = (await repository.commit("HEAD"))!;
  }
  return {
    output: `[${await repository.branch() ?? "detached HEAD"}] ${message.trim().split("\n", 1)[0]}\n${size}`,
    fields,
    notes: [
      ...secrets.length > 0 ? [`Files named like secrets, staged outside and so in it: ${secrets.length}.`] : [],
      ...hooks.length > 0 ? [`Hooks skipped: ${hooks.join(", ")}.`] : [],
    ],
  };
}

/** From git's "2 files changed, 3 insertions(+), 1 deletion(-)". */
function riskOf(shortStat: string): string {
  const [files = 0, ...changed] = shortStat.match(/\d+/g)?.map(Number) ?? [];
  const lines = changed.reduce((sum, count) => sum + count, 0);
  const reaches = (size: typeof LARGE): boolean => files >= size.files || lines >= size.lines;
  return reaches(LARGE) ? "high" : reaches(MEDIUM) ? "medium" : "low";
}
