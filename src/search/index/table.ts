// The names in each watched folder, and the id of each file's signature. A folder that is not here is listed from the
// disk, and a file without a signature is read. So forgetting is always safe, and is all that an event does.
import type { AllowedPath } from "../../disk/allowed_path.ts";
import { type Kind, list } from "../../disk/reading.ts";
import { type FolderEvent, UNSIGNED } from "../../threads/index_messages.ts";

/** In place of an id: the file is new or has changed. */
export const CHANGED = -1;
/** In place of an id: a signature has been asked for, and the file has not changed since. */
export const SIGNING = -2;

/** Such a name changes how a glob is read, so a walk must meet it. */
export const LIKE_A_GLOB = /[[{]/;

export class IndexedFolder {
  /** Undefined until the folder is watched and listed. */
  watch?: number;
  files = new Map<string, number>();
  /** Folders, links and the rest. */
  others = new Map<string, Kind>();
  /** Every name in lower case, between slashes. */
  foldedNames = "";
  hasNameLikeAGlob = false;
  readonly children = new Map<string, IndexedFolder>();

  constructor(readonly path: AllowedPath, readonly name: string, readonly parent?: IndexedFolder) {}
}

export class FolderTable {
  files = 0;
  /** Many files have no signature, or some folder cannot be watched. */
  isPatchy = false;
  readonly #byPath = new Map<string, IndexedFolder>();
  /** A folder keeps its watch when it moves, so two paths can share one for a moment. */
  readonly #byWatch = new Map<number, Set<IndexedFolder>>();

  get folders(): number {
    return this.#byPath.size;
  }

  /** A folder that is watched and listed. */
  get(real: string): IndexedFolder | undefined {
    const folder = this.#byPath.get(real);
    return folder?.watch === undefined ? undefined : folder;
  }

  /** Parents come before their children. */
  all(): IndexedFolder[] {
    return [...this.#byPath.values()];
  }

  /** Call it before asking for a watch, so that an event that replaces the folder meanwhile cancels `fill`. */
  reserve(path: AllowedPath, name: string, parent?: IndexedFolder): IndexedFolder {
    const folder = new IndexedFolder(path, name, parent);
    this.#byPath.set(path.real, folder);
    parent?.children.set(name, folder);
    return folder;
  }

  /** Lists a reserved folder, or forgets it if it got no watch. */
  fill(folder: IndexedFolder, watch: number | undefined): void {
    if (watch === undefined || !this.#holds(folder)) return this.#forget(folder);
    folder.watch = watch;
    this.#byWatch.set(watch, (this.#byWatch.get(watch) ?? new Set<IndexedFolder>()).add(folder));
    this.#list(folder, new Set());
  }

  /** Forgets what the events name. Returns the names that are new. */
  apply(events: readonly FolderEvent[]): { folder: AllowedPath; name: string }[] {
    const arrivals = [];
    for (const [watch, inFolder] of Map.groupBy(events, ({ watch }) => watch)) {
      const changed = new Set(inFolder.map(({ name }) => caseless(name)));
      for (const folder of [...this.#byWatch.get(watch) ?? []]) {
        for (const { name, isNew } of inFolder) if (isNew) arrivals.push({ folder: folder.path, name });
        if (changed.has("")) this.#forget(folder);
        else if (this.#holds(folder)) this.#list(folder, changed);
      }
    }
    return arrivals;
  }

  #list(folder: IndexedFolder, changed: ReadonlySet<string>): void {
    let found: { name: string; kind: Kind }[];
    try {
      found = list(folder.path);
    } catch {
      return this.#forget(folder);
    }
    const hasChanged = (name: string): boolean => changed.size > 0 && changed.has(caseless(name));
    const before = folder.files;
    folder.files = new Map();
    folder.others = new Map();
    for (const { name, kind } of found) {
      if (kind === "file") folder.files.set(name, hasChanged(name) ? CHANGED : before.get(name) ?? CHANGED);
      else folder.others.set(name, kind);
    }
    folder.foldedNames = found.map(({ name }) => name).join("/").toLowerCase();
    folder.hasNameLikeAGlob = LIKE_A_GLOB.test(folder.foldedNames);
    this.files += folder.files.size - before.size;
    for (const [name, child] of folder.children) {
      if (hasChanged(name) || folder.others.get(name) !== "dir") this.#forget(child);
    }
  }

  #holds(folder: IndexedFolder): boolean {
    return this.#byPath.get(folder.path.real) === folder;
  }

  #forget(top: IndexedFolder): void {
    if (!this.#holds(top)) return;
    top.parent?.children.delete(top.name);
    const pending = [top];
    for (const folder of pending) {
      for (const child of folder.children.values()) pending.push(child);
      this.#byPath.delete(folder.path.real);
      this.files -= folder.files.size;
      const sharing = this.#byWatch.get(folder.watch!);
      sharing?.delete(folder);
      if (sharing?.size === 0) this.#byWatch.delete(folder.watch!);
    }
  }
}

export function isSigned(id: number): boolean {
  return id > UNSIGNED;
}

/** Where a folder ignores case, an event may spell a name differently from the listing. */
function caseless(name: string): string {
  return name.normalize().toUpperCase();
}
