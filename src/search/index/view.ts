// The tree as one search needs to see it: without the files that are ruled out, and the folders that hold only those.
//
// The walker still reads the ignore files and asks the policy, so the index needs to know nothing of either. What the
// index does not cover stays in view: ignored and protected folders, and links, which the walker counts.
import type { AllowedPath } from "../../disk/allowed_path.ts";
import type { Kind } from "../../disk/reading.ts";
import { type FolderTable, type IndexedFolder, LIKE_A_GLOB } from "./table.ts";

export interface Sieve {
  keepsFile(name: string, id: number): boolean;
  /** Whether a folder has an entry that is wanted for its own sake. */
  keepsAnyIn(folder: IndexedFolder): boolean;
  /** Whether a folder is wanted even if nothing in it is. */
  keepsFolder?(name: string): boolean;
  /** The mask of a file's blocks that are not wanted. */
  ruledOutOf?(id: number): number;
}

export class TreeView {
  readonly #ruledOut = new Set<IndexedFolder>();

  constructor(readonly table: FolderTable, private readonly sieve: Sieve) {
    const needed = new Set<IndexedFolder | undefined>();
    for (const folder of table.all().reverse()) {
      const isNeeded = needed.has(folder) || folder.watch === undefined || folder.others.size > folder.children.size ||
        folder.hasNameLikeAGlob || sieve.keepsAnyIn(folder);
      if (isNeeded) needed.add(folder.parent);
      else if (!sieve.keepsFolder?.(folder.name)) this.#ruledOut.add(folder);
    }
  }

  /** Undefined for a folder that is not indexed. Names with a leading dot stay, since ignore files are among them. */
  list(path: AllowedPath, isWhole = false): { name: string; kind: Kind }[] | undefined {
    const folder = this.table.get(path.real);
    if (!folder) return undefined;
    const found: { name: string; kind: Kind }[] = [];
    const stays = (name: string): boolean =>
      isWhole || name[0] === "." || (folder.hasNameLikeAGlob && LIKE_A_GLOB.test(name));
    for (const [name, id] of folder.files) {
      if (stays(name) || this.sieve.keepsFile(name, id)) found.push({ name, kind: "file" });
    }
    for (const [name, kind] of folder.others) {
      if (stays(name) || !this.#ruledOut.has(folder.children.get(name)!)) found.push({ name, kind });
    }
    return found;
  }

  blocksRuledOut(folder: AllowedPath, name: string): number {
    const id = this.table.get(folder.real)?.files.get(name);
    return id === undefined ? 0 : this.sieve.ruledOutOf?.(id) ?? 0;
  }
}

export function sieveOfIds(keeps: (id: number) => boolean): Sieve {
  return {
    keepsFile: (_, id) => keeps(id),
    keepsAnyIn({ files }) {
      for (const id of files.values()) if (keeps(id)) return true;
      return false;
    },
  };
}

/** Keeps the names that hold an ASCII text in lower case. Others may match in a form that only the search knows. */
export function sieveOfNames(fragment: string): Sieve {
  const keeps = (folded: string): boolean => folded.includes(fragment) || /[^ -~]/.test(folded);
  return {
    keepsFile: (name) => keeps(name.toLowerCase()),
    keepsFolder: (name) => keeps(name.toLowerCase()),
    keepsAnyIn: ({ foldedNames }) => keeps(foldedNames),
  };
}
