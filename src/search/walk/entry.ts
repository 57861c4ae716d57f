// The entries of one folder, in the order of their paths.
import type { AllowedPath } from "../../disk/allowed_path.ts";
import type { Kind } from "../../disk/reading.ts";
import type { GlobEntry } from "../../text/glob/glob.ts";
import type { IgnoreRules } from "./ignore_rules.ts";

export interface Folder {
  path: AllowedPath;
  /** From the top of the walk, ending in a slash. Empty for the top. */
  prefix: string;
  /** From the root, or the top of the repository that holds it, as ignore rules spell them. */
  names: readonly string[];
  rules: IgnoreRules;
}

/** An entry that may still be ignored or hidden. Nothing of it may be shown before `Walker.admit` passes it. */
export class WalkEntry implements GlobEntry {
  /** @param named Set for a file that the caller named, which is always admitted. */
  constructor(readonly folder: Folder, readonly name: string, readonly kind: Kind, readonly named?: AllowedPath) {}

  get isFolder(): boolean {
    return this.kind === "dir";
  }

  get relative(): string {
    return this.folder.prefix + this.name;
  }
}

/** It sorts plain strings, which is much faster than sorting objects with a comparator. */
export function inPathOrder(folder: Folder, found: readonly { name: string; kind: Kind }[]): WalkEntry[] {
  const notFiles = new Map<string, WalkEntry>();
  const keys = found.map(({ name, kind }) => {
    const key = kind === "dir" ? `${name}/` : name;
    if (kind !== "file") notFiles.set(key, new WalkEntry(folder, name, kind));
    return key;
  });
  return keys.sort().map((key) => (notFiles.size > 0 && notFiles.get(key)) || new WalkEntry(folder, key, "file"));
}
