// The store's tables. docs/store.md describes them; a change here needs a new version and a migration.
import type { Database } from "../disk/changing/database.ts";
import { ToolError } from "../errors.ts";

export const FORMAT_VERSION = 1;

const TABLES = `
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

export function refuseNewerFormat(version: number, store: string): void {
  if (version <= FORMAT_VERSION) return;
  throw new ToolError(
    "IO",
    `The store at ${store} has format ${version}, and this fencefs knows formats up to ${FORMAT_VERSION}.`,
    "Ask the user to upgrade fencefs, or to give it another --backup-dir.",
  );
}

/** Call it under the lock. The version is set before the log is, so that it stands in the file's own header. */
export function createTables(database: Database): void {
  database.script("PRAGMA auto_vacuum = INCREMENTAL");
  database.transaction(() => database.script(`${TABLES} PRAGMA user_version = ${FORMAT_VERSION};`));
}

/** `logBytes` is about the most that the write-ahead log may hold between changes. */
export function configure(database: Database, logBytes: number): void {
  database.script(`
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = FULL;
    PRAGMA foreign_keys = ON;
    PRAGMA wal_autocheckpoint = ${Math.ceil(logBytes / 2 / 4096)};
    PRAGMA journal_size_limit = ${logBytes};`);
}
