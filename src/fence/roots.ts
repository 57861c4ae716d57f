import { basename, dirname, join } from "node:path";
import { messageOf } from "../base/errors.ts";
import type { Machine, Root } from "../base/machine.ts";
import { isGranted } from "../base/permissions.ts";
import type { RootAccess, RootRequest } from "../base/settings.ts";
import { isInside } from "../policy/paths.ts";
import { toAbsolute } from "../policy/spelling.ts";
import { RootDisks } from "./disks.ts";
import { startingFolder } from "./starting_folder.ts";

const STRICTNESS: Record<RootAccess, number> = { write: 0, ask: 1, read: 2 };

/** A root as found on disk. Landlock rules bind to inodes, not names, so a new `folderId` needs a new fence. */
export interface FoundRoot extends Root {
  folderId?: string;
}

/** Looks up roots on disk. */
export class RootFinder {
  readonly #machine: Machine;
  readonly #base = startingFolder();
  /** Where each root really was, or would have been, when it was first named. */
  readonly #firstPlaces = new Map<string, string>();
  readonly #disks = new RootDisks();
  #latest?: { requests: RootRequest[]; all: FoundRoot[]; found: FoundRoot[] };

  constructor(machine: Machine) {
    this.#machine = machine;
  }

  /** Cheap enough to do before each call: while nothing has changed, it gives the very same array again. */
  find(requests: RootRequest[]): FoundRoot[] {
    if (this.#latest?.requests === requests && this.#latest.all.every(isStillThere)) return this.#latest.found;
    const all = requests.map((request) => this.#lookUp(request));
    this.#latest = { requests, all, found: this.#merged(all) };
    return this.#latest.found;
  }

  /** Keeps the order. A folder that is named twice keeps its first spelling and its strictest access. */
  #merged(all: FoundRoot[]): FoundRoot[] {
    const found = all.map((root) => this.#wasRedirected(root, all) ? redirected(root) : root);
    const strictest = (root: Root): RootAccess =>
      found.filter(({ real }) => real === root.real).map(({ access }) => access)
        .reduce((a, b) => STRICTNESS[b] > STRICTNESS[a] ? b : a);
    return found
      .filter((root, index) => found.findIndex(({ real }) => real === root.real) === index)
      .map((root) => ({ ...root, access: strictest(root) }));
  }

  #lookUp({ path, access }: RootRequest): FoundRoot {
    let given = path;
    try {
      given = toAbsolute(path, { machine: this.#machine, base: this.#base });
      requireReadFlag(given);
      if (!this.#firstPlaces.has(given)) this.#firstPlaces.set(given, expectedPlace(given));
      const real = Deno.realPathSync(given);
      if (real !== given) requireReadFlag(real);
      const folderId = folderIdOf(real);
      if (!folderId) return { given, real, access, problem: "is not a folder" };
      const disk = this.#disks.check(real);
      return disk.problem ? { given, real, access, ...disk } : { given, real, access, folderId, ...disk };
    } catch (error) {
      const missing = error instanceof Deno.errors.NotFound || error instanceof Deno.errors.NotADirectory;
      return {
        given,
        real: given,
        access,
        problem: missing ? "does not exist" : `cannot be used: ${messageOf(error)}`,
      };
    }
  }

  /** Whether a root's path now leads elsewhere, inside a writable root. An agent could have put a link there. */
  #wasRedirected(root: Root, all: Root[]): boolean {
    const first = this.#firstPlaces.get(root.given);
    if (root.problem || first === undefined || first === root.real) return false;
    const holdsName = (folder: string): boolean =>
      isInside(folder, first, this.#machine) || isInside(folder, root.given, this.#machine);
    return all.some((other) => other !== root && other.access !== "read" && [other.given, other.real].some(holdsName));
  }
}

/** Undefined for what is not a folder. */
export function folderIdOf(path: string): string | undefined {
  const { isDirectory, dev, ino } = Deno.statSync(path);
  return isDirectory ? `${dev}:${ino}` : undefined;
}

function isStillThere({ given, real, folderId }: FoundRoot): boolean {
  try {
    return folderId !== undefined && Deno.realPathSync(given) === real && folderIdOf(real) === folderId;
  } catch {
    return false;
  }
}

function redirected({ given, access }: Root): FoundRoot {
  return { given, real: given, access, problem: "became a link to another place; restart the server to follow it" };
}

function requireReadFlag(path: string): void {
  if (!isGranted({ name: "read", path })) throw new Error(`Deno's --allow-read does not cover ${path}`);
}

/** The real path of as much of `path` as exists, followed by the rest. */
export function expectedPlace(path: string): string {
  if (dirname(path) === path || !isGranted({ name: "read", path })) return path;
  try {
    return Deno.realPathSync(path);
  } catch {
    return join(expectedPlace(dirname(path)), basename(path));
  }
}

/** Compares roots, or other plain data. */
export function isSame<T>(a: T, b: T): boolean {
  return a === b || JSON.stringify(a) === JSON.stringify(b);
}
