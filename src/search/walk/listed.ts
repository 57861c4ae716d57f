// The entries of one folder, in the order of their paths.
import type { AllowedPath } from "../../disk/allowed_path.ts";
import type { Kind } from "../../disk/reading.ts";
import type { GlobEntry } from "../../text/glob/glob.ts";
import type { IgnoreRules } from "./ignore_rules.ts";

export interface Folder {
  path: AllowedPath;
  /** From the top of the walk, ending in a slash. Empty for the top. */
  prefix: string;
  /** From the root, as ignore rules spell them. */
  names: readonly string[];
  rules: IgnoreRules;
  /** Whether files that follow one another, here and below, come as one entry with `followers`. */
  joinsFiles?: boolean;
  parent?: Folder;
  /** Set as a walk that joins files leaves it: true if every folder below it was entered. */
  isWhole?: boolean;
}

/** An entry that no ignore file or rule has judged yet. Nothing of it may be shown before `Walker.admit` passes it. */
export class Listed implements GlobEntry {
  /** The names of the files that stand beside this one, in no order. Most are ruled out unseen, and need no entry. */
  followers?: string[];

  /** @param named Set for a file that the caller named, which needs no judging. */
  constructor(readonly folder: Folder, readonly name: string, readonly kind: Kind, readonly named?: AllowedPath) {}

  get isFolder(): boolean {
    return this.kind === "dir";
  }

  get relative(): string {
    return this.folder.prefix + this.name;
  }

  /** How many entries it stands for. */
  get count(): number {
    return 1 + (this.followers?.length ?? 0);
  }

  /** The entries that it stands for. */
  spread(): Listed[] {
    return this.followers
      ? [this.name, ...this.followers].sort().map((name) => new Listed(this.folder, name, "file"))
      : [this];
  }
}

/** `dotted` are the names that start with a dot, as every ignore file's does. */
export function inPathOrder(
  folder: Folder,
  found: readonly { name: string; kind: Kind }[],
): { entries: Listed[]; dotted: string[] } {
  const dotted: string[] = [];
  const notFiles = new Map<string, Listed>();
  const keys = found.map(({ name, kind }) => {
    if (name[0] === ".") dotted.push(name);
    const key = kind === "dir" ? `${name}/` : name;
    if (kind !== "file") notFiles.set(key, new Listed(folder, name, kind));
    return key;
  });
  const entries: Listed[] = [];
  let leader: Listed | undefined;
  const isOneRun = folder.joinsFiles && notFiles.size === 0;
  for (const key of isOneRun ? keys : keys.sort()) {
    const other = notFiles.size > 0 ? notFiles.get(key) : undefined;
    if (leader && !other) (leader.followers ??= []).push(key);
    else {
      entries.push(other ?? new Listed(folder, key, "file"));
      leader = folder.joinsFiles && !other ? entries.at(-1) : undefined;
    }
  }
  return { entries, dotted };
}
