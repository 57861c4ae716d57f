import type { Machine } from "../../base/machine.ts";
import type { Database } from "../../disk/changing/database.ts";
import { foldCase, pathsOf, withAncestors } from "../../policy/paths.ts";

const FIRST_PAGE_ROWS = 256;
/** ?1 lists the path and the folders above it. The paths inside it lie between ?2 and ?3. */
const AT_OR_ABOVE = "path IN (SELECT value FROM json_each(?1))";
const INSIDE = "path >= ?2 AND path < ?3";

/**
 * The index of changes by path. It ignores letter case on every volume, so it names a few changes too many, and the
 * caller checks their steps.
 */
export class ChangePaths {
  constructor(private readonly database: Database, private readonly machine: Machine) {}

  /** Call it inside a transaction. */
  insert(change: number, paths: readonly string[]): void {
    const distinct = JSON.stringify([...new Set(paths.map(foldCase))]);
    this.database.run("INSERT INTO change_paths SELECT value, ? FROM json_each(?)", change, distinct);
  }

  /** The ids of the changes to `path`, to something in it, or to a folder that holds it. */
  *newestFirst(path: string): Generator<number> {
    const newest = (where: string): string =>
      `SELECT * FROM (SELECT DISTINCT change FROM change_paths WHERE ${where} AND change < ?4
        ORDER BY change DESC LIMIT ?5)`;
    const page = `${newest(AT_OR_ABOVE)} UNION ${newest(INSIDE)} ORDER BY change DESC LIMIT ?5`;
    let before: number | undefined = Number.MAX_SAFE_INTEGER;
    // Pages grow, since each one sorts all the rows inside a folder.
    for (let size = FIRST_PAGE_ROWS; before !== undefined; size *= 4) {
      const rows: { change: number }[] = this.database.all(page, ...this.#bounds(path), before, size);
      for (const { change } of rows) yield change;
      before = rows.at(size - 1)?.change;
    }
  }

  /** How many ids `newestFirst` has. */
  count(path: string): number {
    const query = `SELECT count(DISTINCT change) FROM change_paths WHERE ${AT_OR_ABOVE} OR (${INSIDE})`;
    return this.database.value<number>(query, ...this.#bounds(path))!;
  }

  #bounds(path: string): [string, string, string] {
    const { sep } = pathsOf(this.machine);
    const key = foldCase(path);
    const stem = key.endsWith(sep) ? key.slice(0, -1) : key;
    // The empty path is the scope of a change across drives.
    const atOrAbove = JSON.stringify([...withAncestors(key, this.machine), ""]);
    return [atOrAbove, stem + sep, stem + String.fromCharCode(sep.charCodeAt(0) + 1)];
  }
}
