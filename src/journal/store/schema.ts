// The store's tables and their migration. docs/internals/store.md describes them; a change here needs a new version.
import { ToolError } from "../../base/errors.ts";
import type { Database } from "../../disk/changing/database.ts";
import { foldCase } from "../../policy/paths.ts";

export const FORMAT_VERSION = 2;

const FORMAT_1 = `
CREATE TABLE changes (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  time INTEGER NOT NULL,
  server TEXT NOT NULL,
  operation TEXT NOT NULL,
  kind TEXT NOT NULL,
  target INTEGER,
  scope TEXT NOT NULL,
  steps TEXT NOT NULL
);
CREATE TABLE unfinished (
  change INTEGER PRIMARY KEY REFERENCES changes ON DELETE CASCADE,
  token TEXT NOT NULL,
  phase TEXT NOT NULL
);
CREATE TABLE contents (hash TEXT PRIMARY KEY, size INTEGER NOT NULL, bytes BLOB);
CREATE INDEX contents_in_files ON contents (size) WHERE bytes IS NULL;
CREATE TABLE content_uses (
  change INTEGER NOT NULL REFERENCES changes ON DELETE CASCADE,
  hash TEXT NOT NULL,
  PRIMARY KEY (change, hash)
) WITHOUT ROWID;
CREATE INDEX uses_by_hash ON content_uses (hash);
CREATE TABLE trash (id TEXT PRIMARY KEY, path TEXT NOT NULL, time INTEGER NOT NULL);
CREATE INDEX trash_by_time ON trash (time);
CREATE TABLE checkpoints (
  workspace TEXT NOT NULL,
  name TEXT NOT NULL,
  time INTEGER NOT NULL,
  after_change INTEGER NOT NULL,
  roots TEXT NOT NULL,
  broken INTEGER NOT NULL DEFAULT 0,
  PRIMARY KEY (workspace, name)
);`;

/** The tables that format 2 adds, each with the query that derives its rows from a format 1 store. */
const FORMAT_2_TABLES: Record<string, { columns: string; rows: string }> = {
  places: {
    columns: "id INTEGER PRIMARY KEY, path TEXT NOT NULL, changes INTEGER NOT NULL",
    rows: "SELECT 0 AS id, '' AS path, count(*) AS changes FROM changes",
  },
  change_details: {
    columns: `change INTEGER PRIMARY KEY REFERENCES changes ON DELETE CASCADE, place INTEGER NOT NULL, client TEXT,
      expires INTEGER, lines_added INTEGER, lines_removed INTEGER`,
    rows: `SELECT id AS change, 0 AS place, NULL AS client, NULL AS expires, NULL AS lines_added, NULL AS lines_removed
      FROM changes`,
  },
  change_paths: {
    columns: "path TEXT NOT NULL, change INTEGER NOT NULL REFERENCES changes ON DELETE CASCADE",
    rows: `SELECT fold_case(value ->> 'path') AS path, changes.id AS change FROM changes, json_each(steps)
      UNION SELECT fold_case(value ->> 'to'), changes.id FROM changes, json_each(steps) WHERE value ->> 'to' NOT NULL
      UNION SELECT fold_case(scope), id FROM changes WHERE steps = '[]'`,
  },
  reversals: {
    columns: "change INTEGER NOT NULL, taken_back_by INTEGER NOT NULL REFERENCES changes ON DELETE CASCADE",
    rows: "SELECT 0 AS change, 0 AS taken_back_by WHERE false",
  },
  trash_expiry: {
    columns: "id TEXT PRIMARY KEY REFERENCES trash ON DELETE CASCADE, expires INTEGER NOT NULL",
    rows: "SELECT '' AS id, 0 AS expires WHERE false",
  },
  recoveries: {
    columns: `id INTEGER PRIMARY KEY, scope TEXT NOT NULL, report TEXT NOT NULL, expires INTEGER NOT NULL,
      told INTEGER NOT NULL`,
    rows: "SELECT 0 AS id, '' AS scope, '' AS report, 0 AS expires, 0 AS told WHERE false",
  },
  clock: {
    columns: "trusted INTEGER, leap_first_seen INTEGER, leap_last_seen INTEGER",
    rows: `SELECT max(time) AS trusted, NULL AS leap_first_seen, NULL AS leap_last_seen
      FROM (SELECT time FROM changes UNION ALL SELECT time FROM trash)`,
  },
};

const FORMAT_2_INDEXES = `
CREATE INDEX changes_by_server ON changes (server);
CREATE INDEX changes_by_target ON changes (target) WHERE target IS NOT NULL;
CREATE INDEX details_by_place ON change_details (place);
CREATE INDEX details_by_expiry ON change_details (expires);
CREATE INDEX paths_by_path ON change_paths (path, change);
CREATE INDEX paths_by_change ON change_paths (change);
CREATE INDEX reversals_by_change ON reversals (change);
CREATE INDEX reversals_by_taker ON reversals (taken_back_by);
CREATE TRIGGER count_added AFTER INSERT ON change_details
  BEGIN UPDATE places SET changes = changes + 1 WHERE id = new.place; END;
CREATE TRIGGER count_removed AFTER DELETE ON change_details
  BEGIN UPDATE places SET changes = changes - 1 WHERE id = old.place; END;`;

export function refuseNewerFormat(version: number, store: string): void {
  if (version <= FORMAT_VERSION) return;
  throw new ToolError(
    "IO",
    `The store at ${store} has format ${version}, and this fencefs knows formats up to ${FORMAT_VERSION}.`,
    "Ask the user to upgrade fencefs, or to give it another --backup-dir.",
  );
}

/** Brings a new (version 0) or older database to the current format. Call it under the store's exclusive lock. */
export async function migrate(database: Database, version: number): Promise<void> {
  if (version === 0) database.script("PRAGMA auto_vacuum = INCREMENTAL");
  database.defineFunction("fold_case", foldCase);
  const added = Object.entries(FORMAT_2_TABLES).map(([name, { columns, rows }]) =>
    `CREATE TABLE ${name} (${columns}); INSERT INTO ${name} ${rows};`
  );
  const script = [version === 0 ? FORMAT_1 : "", ...added, FORMAT_2_INDEXES, `PRAGMA user_version = ${FORMAT_VERSION}`];
  await database.transaction(() => database.script(script.join("\n")));
  // Moves the version from the write-ahead log into the file's header, where an older fencefs looks first.
  database.script("PRAGMA wal_checkpoint(TRUNCATE)");
}

/** Lets one connection read a format 1 database as if it were migrated, without writing to it. */
export function addFormat1Views(database: Database): void {
  database.defineFunction("fold_case", foldCase);
  for (const [name, { rows }] of Object.entries(FORMAT_2_TABLES)) {
    database.script(`CREATE TEMP VIEW ${name} AS ${rows}`);
  }
}

export function dropFormat1Views(database: Database): void {
  for (const name of Object.keys(FORMAT_2_TABLES)) database.script(`DROP VIEW temp.${name}`);
}

/**
 * Sets a connection up for writing. `logBytes` is about the most that the write-ahead log may hold between changes.
 * On macOS only `fullfsync` makes a sync reach the disk.
 */
export function configure(database: Database, logBytes: number): void {
  database.script(`
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = FULL;
    PRAGMA fullfsync = ON;
    PRAGMA foreign_keys = ON;
    PRAGMA wal_autocheckpoint = ${Math.ceil(logBytes / 2 / 4096)};
    PRAGMA journal_size_limit = ${logBytes};`);
}
