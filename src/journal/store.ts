import { Database } from "../disk/changing/database.ts";
import { makeFolder, syncFolder } from "../disk/changing/folders.ts";
import { lockFile } from "../disk/changing/lock.ts";
import { stat } from "../disk/reading.ts";
import { ToolError } from "../errors.ts";
import type { CoreSetup } from "../messages.ts";
import type { JournalPaths } from "../policy/journal_paths.ts";
import { Changes } from "./changes.ts";
import { Checkpoints } from "./checkpoints.ts";
import { Contents } from "./contents.ts";
import { configure, createTables, refuseNewerFormat } from "./schema.ts";
import { Trash } from "./trash.ts";

const DATABASE = "journal.db";
const FOLDERS = ["contents", "trash", "progress"];
const LOCK_PATIENCE_MS = 55_000;
const LARGEST_LOG = 8 * 1024 * 1024;

/** The folder that holds history and trash, shared by every server that names it. */
export class Store {
  readonly contents: Contents;
  readonly changes: Changes;
  readonly trash: Trash;
  readonly checkpoints: Checkpoints;

  private constructor(readonly database: Database, readonly paths: JournalPaths, setup: CoreSetup) {
    this.contents = new Contents(database, paths);
    this.changes = new Changes(database, this.contents, setup.machine);
    this.trash = new Trash(database, paths);
    this.checkpoints = new Checkpoints(database, setup.machine);
  }

  static exists(setup: CoreSetup, paths: JournalPaths): boolean {
    return !setup.store.problem && stat(paths.inStore(DATABASE)) !== undefined;
  }

  /** Makes the store if it is new. */
  static async open(setup: CoreSetup, paths: JournalPaths): Promise<Store> {
    const { path, problem } = setup.store;
    if (problem) {
      const message = `Nothing can be changed, because the history cannot be kept in ${path}: ${problem}.`;
      throw new ToolError("IO", message, "Ask the user to give the server a writable --backup-dir.");
    }
    const version = Database.peekVersion(paths.inStore(DATABASE));
    refuseNewerFormat(version, path);
    // The folders are made last, so they show that another server has finished setting up.
    const isNew = version === 0 || !FOLDERS.every((name) => stat(paths.inStore(name)));
    using _lock = isNew ? await lockFile(paths.inStore("lock"), LOCK_PATIENCE_MS) : undefined;
    const store = new Store(await Database.open(paths.inStore(DATABASE)), paths, setup);
    try {
      store.database.script("PRAGMA busy_timeout = 5000; PRAGMA temp_store = MEMORY");
      if (store.#checkedVersion() === 0) createTables(store.database);
      configure(store.database, logAllowance(setup.settings.backupMaxSize));
      if (isNew) {
        for (const name of FOLDERS) makeFolder(paths.inStore(name), 0o700);
        syncFolder(paths.inStore());
      }
      return store;
    } catch (error) {
      store.close();
      throw error;
    }
  }

  /** Shuts out the other servers. One of them may have moved the store to a newer format since it was opened. */
  async lock(): Promise<Disposable> {
    const lock = await lockFile(this.paths.inStore("lock"), LOCK_PATIENCE_MS);
    try {
      this.#checkedVersion();
      return lock;
    } catch (error) {
      lock[Symbol.dispose]();
      throw error;
    }
  }

  close(): void {
    this.database.close();
  }

  #checkedVersion(): number {
    const version = this.database.value<number>("PRAGMA user_version")!;
    refuseNewerFormat(version, this.paths.inStore().real);
    return version;
  }
}

/** The share of the size limit that is set aside for SQLite's write-ahead log. */
export function logAllowance(maxSize: number): number {
  return Math.min(LARGEST_LOG, Math.floor(maxSize / 4));
}
