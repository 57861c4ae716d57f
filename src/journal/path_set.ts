import type { Machine } from "../base/machine.ts";
import { foldCase, isOnWindowsVolume, volumeOf, withAncestors } from "../policy/paths.ts";

/** A set of real paths that finds overlaps in time that depends on a path's depth, not on the size of the set. */
export class PathSet {
  readonly #members = new Set<string>();
  readonly #aboveMembers = new Set<string>();

  constructor(private readonly machine: Machine) {}

  add(paths: readonly string[]): void {
    for (const path of paths) {
      const [itself, ...above] = this.#ancestry(path);
      this.#members.add(itself);
      for (const folder of above) this.#aboveMembers.add(folder);
    }
  }

  /** Whether one of `paths` is a member, holds one or lies inside one. */
  overlaps(paths: readonly string[]): boolean {
    return this.#members.size > 0 && paths.some((path) => {
      const ancestry = this.#ancestry(path);
      return this.#aboveMembers.has(ancestry[0]) || ancestry.some((place) => this.#members.has(place));
    });
  }

  #ancestry(path: string): string[] {
    const ignoresCase = isOnWindowsVolume(path, this.machine) || volumeOf(path, this.machine)?.ignoresCase;
    return withAncestors(ignoresCase ? foldCase(path) : path, this.machine);
  }
}
