// `git diff` rewrites the index when a file's time has changed and its content has not, whatever GIT_OPTIONAL_LOCKS
// says. With diff.autoRefreshIndex off it lists such files as changed instead. So it gets a copy of the index.
import { rmSync } from "node:fs";
import { join } from "node:path";
import type { Scope } from "../scope.ts";
import type { GitOptions } from "./run_git.ts";

type IndexOptions = Pick<GitOptions, "env" | "config"> & Disposable;

/** Where no copy can be made, as on a full disk. */
const WITHOUT_REFRESH: IndexOptions = { config: { "diff.autoRefreshIndex": "false" }, [Symbol.dispose]() {} };

/** The options that make git use a copy of the index, until disposed of. It lies in the store, which no tool can write. */
export function copyIndex(gitDir: string, { store }: Scope): IndexOptions {
  if (store.problem) return WITHOUT_REFRESH;
  const index = join(gitDir, "index");
  const copy = join(store.path, `git-index-${crypto.randomUUID()}`);
  const remove = (): void => rmSync(copy, { force: true });
  try {
    const { mtime } = Deno.statSync(index);
    Deno.copyFileSync(index, copy);
    // Git compares the content of each file that is as new as the index.
    if (mtime) Deno.utimeSync(copy, mtime, mtime);
  } catch {
    remove();
    return WITHOUT_REFRESH;
  }
  // A split index would get a new shared part in the git folder.
  return { env: { GIT_INDEX_FILE: copy }, config: { "core.splitIndex": "false" }, [Symbol.dispose]: remove };
}
