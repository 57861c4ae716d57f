import { ToolError } from "../../base/errors.ts";
import { Database } from "../../disk/changing/database.ts";
import { makeFolder, syncFolder } from "../../disk/changing/folders.ts";
import { identityOf } from "../../disk/reading.ts";
import type { JournalPaths } from "../../policy/journal_paths.ts";
import type { CoreSetup } from "../../threads/core_messages.ts";
import type { Job } from "../../threads/job.ts";
import { Changes } from "./changes.ts";
import { Checkpoints } from "./checkpoints.ts";
import { Clock } from "./clock.ts";
import { Contents } from "./contents.ts";
import { waitForLock } from "./locks.ts";
import { Recoveries } from "./recoveries.ts";
import { addFormat1Views, configure, dropFormat1Views, FORMAT_VERSION, migrate, refuseNewerFormat } from "./schema.ts";
import { logAllowance } from "./size_limit.ts";
import { Trash } from "./trash.ts";

const DATABASE = "journal.db";
const FOLDERS = ["contents", "trash", "progress", "locks"];

type StoreSetup = Pick<CoreSetup, "store" | "machine" | "settings">;

/** The folder that holds history and trash, shared by every server that names it. */
export class Store {
  readonly clock: Clock;
  readonly contents: Contents;
  readonly changes: Changes;
  readonly trash: Trash;
  readonly checkpoints: Checkpoints;
  readonly recoveries: Recoveries;
  #hasFormat1Views = false;
  #isReadyForWriting = false;

  private constructor(
    readonly database: Database,
    readonly paths: JournalPaths,
    private readonly setup: StoreSetup,
    private readonly identity?: string,
  ) {
    const { machine, settings } = setup;
    this.clock = new Clock(database);
    this.contents = new Contents(database, paths);
    this.changes = new Changes(database, this.contents, machine);
    this.trash = new Trash(database, paths, () => this.clock.expiryAfter(settings.trashMaxAge));
    this.checkpoints = new Checkpoints(database, machine);
    this.recoveries = new Recoveries(database, machine, () => this.clock.expiryAfter(settings.backupMaxAge));
  }

  static exists(setup: StoreSetup, paths: JournalPaths): boolean {
    return !setup.store.problem && identityOf(paths.inStore(DATABASE)) !== undefined;
  }

  /** Connects to the database, and makes an empty file if there is none. */
  static async open(setup: StoreSetup, paths: JournalPaths): Promise<Store> {
    const { path, problem } = setup.store;
    if (problem) {
      const message = `Nothing can be changed, because the history cannot be kept in ${path}: ${problem}.`;
      throw new ToolError("IO", message, "Ask the user to give the server a writable --backup-dir.");
    }
    const file = paths.inStore(DATABASE);
    refuseNewerFormat(Database.peekVersion(file), path);
    const database = await Database.open(file);
    try {
      database.script("PRAGMA busy_timeout = 5000; PRAGMA temp_store = MEMORY");
      return new Store(database, paths, setup, identityOf(file));
    } catch (error) {
      database.close();
      throw error;
    }
  }

  /** Stands in for a store that nobody has made yet, so that reading makes none. */
  static async empty(setup: StoreSetup, paths: JournalPaths): Promise<Store> {
    const database = await Database.open();
    await migrate(database, 0);
    return new Store(database, paths, setup);
  }

  /** False once someone has removed or replaced the database. What went to the old one would be lost at exit. */
  get isCurrent(): boolean {
    // Windows lets nobody replace an open database, and Wine's birth times change with each write.
    return this.setup.machine.os === "windows" || identityOf(this.paths.inStore(DATABASE)) === this.identity;
  }

  /** The format now, which another process may have changed. 0 if the tables are not made yet. Refuses a newer one. */
  version(): number {
    const version = this.database.value<number>("PRAGMA user_version")!;
    refuseNewerFormat(version, this.setup.store.path);
    return version;
  }

  /** Makes the tables readable without changing the store. False if it has none yet. */
  prepareForReading(): boolean {
    const version = this.version();
    this.#useFormat1Views(version === 1);
    return version > 0;
  }

  /** Makes or migrates the store. */
  async prepareForWriting(job: Job): Promise<void> {
    if (this.#isReadyForWriting) return;
    const { database, paths } = this;
    // A format 1 server holds this lock through each of its changes, and checks the version once it has it.
    using _lock = this.version() < FORMAT_VERSION
      ? await waitForLock(paths.inStore("lock"), "exclusive", job)
      : undefined;
    this.#useFormat1Views(false);
    const version = this.version();
    if (version < FORMAT_VERSION) await migrate(database, version);
    configure(database, logAllowance(this.setup.settings.backupMaxSize));
    // From here on `Database.transaction` does the waiting.
    database.script("PRAGMA busy_timeout = 50");
    const missing = FOLDERS.filter((name) => !identityOf(paths.inStore(name)));
    for (const name of missing) makeFolder(paths.inStore(name), 0o700);
    if (missing.length > 0) syncFolder(paths.inStore());
    this.#isReadyForWriting = true;
  }

  close(): void {
    this.database.close();
  }

  #useFormat1Views(wanted: boolean): void {
    if (wanted === this.#hasFormat1Views) return;
    (wanted ? addFormat1Views : dropFormat1Views)(this.database);
    this.#hasFormat1Views = wanted;
  }
}
