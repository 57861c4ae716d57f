// The remotes from which the issue trackers learn a project, and which hosts the owner trusts.
import type { Scope } from "../scope.ts";
import { type Remote, Repository } from "./repository.ts";

/** Those of the repository that holds `folder`. `origin` comes first. */
export async function remotesAt(folder: string, scope: Scope): Promise<Remote[]> {
  const remotes = await (await Repository.open(folder, scope)).remotes();
  return remotes.toSorted((a, b) => Number(b.name === "origin") - Number(a.name === "origin"));
}

/** A root that is no repository vouches for nothing, and neither does a clone deeper inside a root. */
export async function hasRootRemote(scope: Scope, fits: (remote: Remote) => boolean): Promise<boolean> {
  for (const { real, problem } of scope.roots) {
    if (!problem && (await remotesAt(real, scope).catch(() => [])).some(fits)) return true;
  }
  return false;
}
