import type { Machine } from "../base/machine.ts";
import { foldCase, isOnWindowsVolume, pathsOf, volumeOf } from "../policy/paths.ts";

/** A set of real paths that finds overlaps in time that depends on a path's depth, not on the size of the set. */
export class PathSet {
  readonly #members = new Set<string>();
  readonly #aboveMembers = new Set<string>();

  constructor(private readonly machine: Machine) {}

  add(paths: readonly string[]): void {
    for (const path of paths) {
      const [itself, ...above] = this.#lineage(path);
      this.#members.add(itself);
      for (const folder of above) this.#aboveMembers.add(folder);
    }
  }

  /** Whether one of `paths` is a member, holds one or lies inside one. */
  overlaps(paths: readonly string[]): boolean {
    return this.#members.size > 0 && paths.some((path) => {
      const lineage = this.#lineage(path);
      return this.#aboveMembers.has(lineage[0]) || lineage.some((place) => this.#members.has(place));
    });
  }

  #lineage(path: string): string[] {
    const { dirname } = pathsOf(this.machine);
    const ignoresCase = isOnWindowsVolume(path, this.machine) || volumeOf(path, this.machine)?.ignoresCase;
    const lineage = [ignoresCase ? foldCase(path) : path];
    for (let place = lineage[0]; dirname(place) !== place;) lineage.push(place = dirname(place));
    return lineage;
  }
}
