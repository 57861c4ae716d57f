import type { Machine } from "../../base/machine.ts";
import type { Database } from "../../disk/changing/database.ts";
import { isInside } from "../../policy/paths.ts";
import { overlap, scopeOf } from "../scope.ts";
import { changedPaths, distinctContents, type Step } from "../steps/steps.ts";
import { ChangePaths } from "./change_paths.ts";
import type { Contents, ContentSource } from "./contents.ts";

/** Small, since most callers want only the newest few changes. */
const ROWS_AT_ONCE = 32;
/** The place of a change from format 1, and of one across drives: it may lie anywhere. */
const ANYWHERE = 0;

/** A change without its steps, which can be long. */
export interface ChangeHeader {
  id: number;
  time: number;
  server: string;
  /** The tool that made it, and the action if it has one. */
  operation: string;
  /** "recovery" holds what unwinding could not revert, or in format 1 the bytes that it found in its way. */
  kind: "ordinary" | "undo" | "redo" | "recovery";
  /** The ordinary change that an undo or a redo is about. */
  target: number | null;
  /** The deepest path that holds all that it changed. Empty if there is none. */
  scope: string;
  /** The name that the MCP client gave. Format 1 has none of these three. */
  client?: string;
  linesAdded?: number;
  linesRemoved?: number;
}

export interface Change extends ChangeHeader {
  steps: Step[];
}

export interface NewChange extends Omit<Change, "id" | "time" | "scope"> {
  /** The roots of the server that makes it. */
  roots: readonly string[];
  expires: number;
  takesBack: readonly number[];
}

export interface Unfinished extends Pick<ChangeHeader, "time" | "operation" | "scope"> {
  change: number;
  /** Names its temporary files. */
  token: string;
  /** "cleaning": the change is committed, and only its parked leftovers remain. */
  phase: "applying" | "cleaning";
  /** 2, or 1 if an older fencefs began it. */
  format: number;
}

type HeaderRow = { [Key in keyof ChangeHeader]-?: ChangeHeader[Key] | null };
type Place = { id: number; path: string; changes: number };

const HEADER = `SELECT id, time, server, operation, kind, target, scope, client, lines_added AS linesAdded,
  lines_removed AS linesRemoved FROM change_details JOIN changes ON id = change`;
const COMMITTED = "change NOT IN (SELECT change FROM unfinished WHERE phase = 'applying')";
const FINISHED = "change NOT IN (SELECT change FROM unfinished)";

/**
 * The log of changes, for every server on the store. Each change is filed under a place, the folder that holds the roots
 * that it touched, so that one project pages through its own changes only.
 */
export class Changes {
  readonly #paths: ChangePaths;

  constructor(
    private readonly database: Database,
    private readonly contents: Contents,
    private readonly machine: Machine,
  ) {
    this.#paths = new ChangePaths(database, machine);
  }

  /** Stores a change with its contents, durably. If it has steps it is an intent, and counts only after `finish`. */
  async record(change: NewChange, sourceOf: ContentSource, token: string): Promise<number> {
    const { database } = this;
    const { server, operation, kind, target, steps, client, expires, linesAdded, linesRemoved } = change;
    const paths = steps.length === 0 && target !== null
      ? [this.header(target)?.scope ?? ""]
      : steps.flatMap(changedPaths);
    const kept = distinctContents(steps);
    using _pin = await this.contents.writeFiles(kept, sourceOf);
    return await database.transaction(() => {
      const row = [Date.now(), server, operation, kind, target, scopeOf(paths, this.machine), JSON.stringify(steps)];
      const id = database.run("INSERT INTO changes VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", ...row);
      const details = [this.#placeFor(paths, change.roots), client, expires, linesAdded, linesRemoved];
      database.run(
        "INSERT INTO change_details VALUES (?, ?, ?, ?, ?, ?)",
        id,
        ...details.map((value) => value ?? null),
      );
      this.#paths.insert(id, paths);
      for (const earlier of change.takesBack) database.run("INSERT INTO reversals VALUES (?, ?)", earlier, id);
      this.contents.insert(id, kept, sourceOf);
      if (steps.length > 0) database.run("INSERT INTO unfinished VALUES (?, ?, 'applying')", id, token);
      return id;
    });
  }

  /** Commits a change. Call it inside a transaction. */
  finish(id: number, { hasLeftovers }: { hasLeftovers: boolean }): void {
    if (hasLeftovers) this.database.run("UPDATE unfinished SET phase = 'cleaning' WHERE change = ?", id);
    else this.database.run("DELETE FROM unfinished WHERE change = ?", id);
  }

  /** Corrects the steps of an intent. Call it inside a transaction. */
  amend(id: number, steps: readonly Step[]): void {
    this.database.run("UPDATE changes SET steps = ? WHERE id = ?", JSON.stringify(steps), id);
  }

  /** Turns an intent into a "recovery" of just `steps`, which keeps their old contents. Call it inside a transaction. */
  keepAsRecovery(id: number, steps: readonly Step[]): void {
    const { database } = this;
    const scope = scopeOf(steps.flatMap(changedPaths), this.machine);
    this.amend(id, steps);
    database.run(
      "UPDATE changes SET kind = 'recovery', operation = 'recovery', target = NULL, scope = ? WHERE id = ?",
      scope,
      id,
    );
    database.run("UPDATE change_details SET lines_added = NULL, lines_removed = NULL WHERE change = ?", id);
    database.run("DELETE FROM reversals WHERE taken_back_by = ?", id);
    this.finish(id, { hasLeftovers: false });
  }

  /** Removes changes, and the contents that only they used. Call it inside a transaction, and sweep the contents after. */
  forget(ids: readonly number[]): void {
    this.contents.dropUnused(ids.flatMap((id) => {
      const uses = this.database.all<{ hash: string }>("SELECT hash FROM content_uses WHERE change = ?", id);
      this.database.run("DELETE FROM changes WHERE id = ?", id);
      return uses.map((use) => use.hash);
    }));
  }

  /** Newest first. They belong to live processes as well as dead ones. */
  unfinished(): Unfinished[] {
    return this.database.all(`SELECT change, token, phase, time, operation, scope, iif(expires IS NULL, 1, 2) AS format
      FROM unfinished CROSS JOIN changes ON id = change CROSS JOIN change_details USING (change) ORDER BY change DESC`);
  }

  header(id: number): ChangeHeader | undefined {
    return this.#headers(`change = ? AND ${COMMITTED}`, id)[0];
  }

  steps(id: number): Step[] {
    return JSON.parse(this.database.value<string>("SELECT steps FROM changes WHERE id = ?", id) ?? "[]");
  }

  /** The changes in or around `folders` whose id is below `before`. */
  newestFirst(folders: readonly string[], before = Number.MAX_SAFE_INTEGER): IteratorObject<ChangeHeader> {
    return this.#pages(this.#placesAround(folders), `change < ? AND ${COMMITTED}`, before, "DESC")
      .filter(({ scope }) => folders.some((folder) => overlap(folder, scope, this.machine)));
  }

  /** The changes that may concern `path`, something in it, or a folder that holds it. */
  newestFirstAt(path: string): IteratorObject<ChangeHeader> {
    return this.#paths.newestFirst(path).map((id) => this.header(id)).filter((header) => header !== undefined);
  }

  /** About how many changes `newestFirstAt` has. */
  countAt(path: string): number {
    return this.#paths.count(path);
  }

  /** The number of changes that are kept from one run of a server. */
  countOfRun(server: string): number {
    return this.database.value<number>("SELECT count(*) FROM changes WHERE server = ?", server)!;
  }

  /** The finished changes that lie wholly in `folders`, or anywhere. Unfinished ones must never be pruned. */
  oldestFirst(folders?: readonly string[]): IteratorObject<ChangeHeader> {
    return this.#oldestIn(this.#placesAround(folders ?? [""])).filter((change) =>
      !folders || this.#liesIn(change, folders)
    );
  }

  /** The number of changes that lie wholly in `folders`. */
  count(folders: readonly string[]): number {
    return this.#placesAround(folders).reduce((sum, place) => {
      if (this.#isHeld(place.path, folders)) return sum + place.changes;
      return this.#oldestIn([place]).reduce((found, change) => found + Number(this.#liesIn(change, folders)), sum);
    }, 0);
  }

  /** The finished changes whose time is up. Those of format 1 have no expiry, and get `maxAge`. */
  expired(now: number, maxAge: number): ChangeHeader[] {
    const undated = this.#pages(
      [{ id: ANYWHERE }],
      `change > ? AND expires IS NULL AND ${FINISHED}`,
      0,
    );
    const expired = this.#headers(`expires <= ? AND ${FINISHED}`, now);
    for (const change of undated) {
      if (change.time + maxAge > now) break;
      expired.push(change);
    }
    return expired;
  }

  /** The changes that took this one back, and its undos and redos, oldest first. */
  reversalsOf(id: number): ChangeHeader[] {
    const reversing =
      "SELECT taken_back_by FROM reversals WHERE change = ?1 UNION SELECT id FROM changes WHERE target = ?1";
    return this.#headers(`change IN (${reversing}) AND ${COMMITTED} ORDER BY change`, id);
  }

  /** The id of the oldest change that is kept from one run of a server. */
  firstOfRun(server: string): number | undefined {
    return this.database.value("SELECT min(id) FROM changes WHERE server = ?", server);
  }

  #oldestIn(places: Place[]): Generator<ChangeHeader> {
    return this.#pages(places, `change > ? AND ${FINISHED}`, 0);
  }

  *#pages(
    places: Pick<Place, "id">[],
    after: string,
    start: number,
    order: "ASC" | "DESC" = "ASC",
  ): Generator<ChangeHeader> {
    // SQLite stops at the limit only if it picks the rows before the join.
    const page = `change IN (SELECT change FROM change_details WHERE place IN (SELECT value FROM json_each(?))
      AND ${after} ORDER BY change ${order} LIMIT ${ROWS_AT_ONCE}) ORDER BY change ${order}`;
    const ids = JSON.stringify(places.map((place) => place.id));
    for (let from: number | undefined = start; from !== undefined;) {
      const rows: ChangeHeader[] = this.#headers(page, ids, from);
      yield* rows;
      from = rows.at(ROWS_AT_ONCE - 1)?.id;
    }
  }

  #headers(condition: string, ...values: (string | number)[]): ChangeHeader[] {
    return this.database.all<HeaderRow>(`${HEADER} WHERE ${condition}`, ...values).map((row) => ({
      ...row as ChangeHeader,
      client: row.client ?? undefined,
      linesAdded: row.linesAdded ?? undefined,
      linesRemoved: row.linesRemoved ?? undefined,
    }));
  }

  #placesAround(folders: readonly string[]): Place[] {
    return this.database.all<Place>("SELECT id, path, changes FROM places WHERE changes > 0")
      .filter(({ path }) => folders.some((folder) => overlap(folder, path, this.machine)));
  }

  #placeFor(paths: string[], roots: readonly string[]): number {
    const touched = roots.filter((root) => paths.some((path) => overlap(root, path, this.machine)));
    const place = scopeOf(touched, this.machine);
    return this.database.value<number>("SELECT id FROM places WHERE path = ?", place) ??
      this.database.run("INSERT INTO places VALUES (NULL, ?, 0)", place);
  }

  #liesIn({ id, scope }: ChangeHeader, folders: readonly string[]): boolean {
    if (this.#isHeld(scope, folders)) return true;
    if (!folders.some((folder) => overlap(folder, scope, this.machine))) return false;
    return this.steps(id).flatMap(changedPaths).every((path) => this.#isHeld(path, folders));
  }

  #isHeld(path: string, folders: readonly string[]): boolean {
    return path !== "" && folders.some((folder) => isInside(folder, path, this.machine));
  }
}
