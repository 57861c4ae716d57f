// The remotes from which the issue trackers learn a project, and which hosts the owner trusts.
import type { Scope } from "../scope.ts";
import { type Remote, Repository } from "./repository.ts";

/** The remotes of the repository that holds `folder`. `origin` comes first. */
export async function remotesAt(folder: string, scope: Scope): Promise<Remote[]> {
  const remotes = await (await Repository.open(folder, scope)).remotes();
  return remotes.toSorted((a, b) => Number(b.name === "origin") - Number(a.name === "origin"));
}

/** Only a root's own repository counts, and not a clone deeper inside a root. */
export async function hasRootRemote(scope: Scope, fits: (remote: Remote) => boolean): Promise<boolean> {
  for (const { real, problem } of scope.roots) {
    if (!problem && (await remotesAt(real, scope).catch(() => [])).some(fits)) return true;
  }
  return false;
}
