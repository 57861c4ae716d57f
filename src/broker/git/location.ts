// Finds the repository that holds a folder, and how much of it lies inside the roots.
import { dirname, join, resolve } from "node:path";
import { ToolError } from "../../base/errors.ts";
import { isInside } from "../../policy/paths.ts";
import { realOrNothing } from "../files/real_or_nothing.ts";
import { isReadable, type Scope } from "../scope.ts";
import { agentCanWrite, isUnderDotGit } from "./config.ts";
import { gitFailure, runGit } from "./run_git.ts";

/** All are real paths. */
export interface Location {
  top: string;
  gitDir: string;
  commonDir: string;
  /** The folders of the work tree that lie inside the roots: its top, or else the roots that it holds. */
  visible: string[];
  /** Some of the work tree, or the main repository, is outside the roots. */
  isShared: boolean;
}

export function noRepository(): ToolError {
  return new ToolError("NOT_ALLOWED", "This folder is not part of a repository.", 'Start one with action: "init".');
}

/** Finds the top itself, since git's own search would accept any folder that is laid out like a bare repository. */
export async function locate(folder: string, scope: Scope): Promise<Location> {
  const start = realOrNothing(folder);
  const top = start && isReadable(start, scope) ? topAbove(start) : undefined;
  if (!top || isUnderDotGit(top)) throw noRepository();
  const options = { cwd: top, env: { GIT_CEILING_DIRECTORIES: dirname(top) } };
  const found = await runGit(["rev-parse", "--show-toplevel", "--git-dir", "--git-common-dir"], scope, options);
  if (found.code !== 0) throw gitFailure("rev-parse", found);
  const [workTree, ...gitDirs] = found.stdout.trimEnd().split("\n")
    .map((path) => realOrNothing(resolve(top, path)) ?? "");
  const [gitDir, commonDir] = gitDirs;
  const hasTop = isReadable(top, scope);
  const isWhole = hasTop && gitDirs.every((dir) => isReadable(dir, scope) && isUnderDotGit(dir));
  const isTrusted = gitDirs.length === 2 && gitDirs.every((dir) => dir !== "" && !agentCanWrite(dir, scope));
  if (workTree !== top || !isTrusted || !(isWhole || !hasTop || linksBack(gitDir, top))) {
    throw new ToolError(
      "NOT_ALLOWED",
      `The repository at ${top} keeps its data or its work tree elsewhere than in a .git inside the roots.`,
      "For a submodule, ask the user to add the main repository as a root. For a moved worktree, to run `git worktree repair`.",
    );
  }
  const roots = scope.roots.filter((root) => !root.problem && isInside(top, root.real, scope.machine));
  return { top, gitDir, commonDir, visible: hasTop ? [top] : roots.map(({ real }) => real), isShared: !isWhole };
}

function topAbove(folder: string): string | undefined {
  if (realOrNothing(join(folder, ".git"))) return folder;
  return dirname(folder) === folder ? undefined : topAbove(dirname(folder));
}

/** A `.git` file can name any repository. Only a real linked worktree is named by that repository in return. */
function linksBack(gitDir: string, top: string): boolean {
  try {
    const named = Deno.readTextFileSync(join(gitDir, "gitdir")).trimEnd();
    return realOrNothing(dirname(resolve(gitDir, named))) === top;
  } catch {
    return false;
  }
}
