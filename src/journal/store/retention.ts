// Keeps the store within the owner's limits.
import { log } from "../../base/log.ts";
import type { Machine } from "../../base/machine.ts";
import type { Settings } from "../../base/settings.ts";
import { isDiskFull } from "../../disk/failure.ts";
import { stat } from "../../disk/reading.ts";
import { overlap } from "../scope.ts";
import type { Step } from "../steps/steps.ts";
import type { ChangeHeader } from "./changes.ts";
import { keepReserve } from "./reserve.ts";
import { historyAllowance, logAllowance, reserveAllowance, storedSize } from "./size_limit.ts";
import type { Store } from "./store.ts";

/** Pruning goes a little below the size limit, so that a full store is not pruned at every change. */
const PRUNE_TO = 0.9;
/** The pages that even the smallest change adds to SQLite's log. */
const PAGES_OF_A_CHANGE = 96 * 1024;
const BURST_MS = 1000;
/** On a full disk, each transaction must fit in the room of the reserve. */
const SMALL_BATCH = { changes: 20, pages: 50 };

/** Enforces the limits after each change, except in a burst of changes that are too small to reach one. */
export class Retention {
  #roomLeft = 0;
  #dueAt = 0;

  /** `roots` are this server's writable ones. */
  constructor(
    private readonly settings: Settings,
    private readonly roots: string[],
    private readonly machine: Machine,
  ) {}

  /** The change `id` itself is never pruned. */
  async afterChange(store: Store, id: number, steps: Step[]): Promise<void> {
    const { backupMaxSize, backupMaxCount, backupMaxAge, trashMaxAge } = this.settings;
    this.#roomLeft -= storedSize(steps) + PAGES_OF_A_CHANGE;
    if (backupMaxCount === undefined && this.#roomLeft > 0 && performance.now() < this.#dueAt) return;
    await this.#limitAge(store, id);
    await this.#limitCount(store, id);
    await this.#limitSize(store, id);
    // Only a share, since other servers may be filling the same store.
    this.#roomLeft = Math.min(historyAllowance(backupMaxSize) - bytesUsed(store), logAllowance(backupMaxSize)) / 4;
    this.#dueAt = performance.now() + Math.min(BURST_MS, backupMaxAge / 100, trashMaxAge / 100);
    keepReserve(store.paths, reserveAllowance(backupMaxSize));
  }

  async #limitAge(store: Store, newest: number): Promise<void> {
    const { backupMaxAge, trashMaxAge } = this.settings;
    const now = await store.clock.observe();
    await prune(store, store.changes.expired(now, backupMaxAge).filter(({ id }) => id !== newest), "past their age");
    await store.recoveries.dropExpired(now);
    // An unfinished change may still need its trash entries.
    const unfinished = store.changes.unfinished();
    for (const { id, path } of store.trash.expired(now, trashMaxAge)) {
      if (unfinished.some(({ scope }) => overlap(scope, path, this.machine))) continue;
      await store.trash.purge([id]);
      log("info", `Purged ${id} from the trash, past its age. It was ${path}.`);
    }
  }

  async #limitCount(store: Store, newest: number): Promise<void> {
    const { backupMaxCount } = this.settings;
    const surplus = backupMaxCount === undefined ? 0 : store.changes.count(this.roots) - backupMaxCount;
    if (surplus <= 0) return;
    const oldest = store.changes.oldestFirst(this.roots).filter(({ id }) => id !== newest).take(surplus);
    await prune(store, oldest.toArray(), "past --backup-max-count");
  }

  /** Prunes in this server's roots first, and then in every project. */
  async #limitSize(store: Store, newest: number): Promise<void> {
    const { backupMaxSize } = this.settings;
    const allowance = historyAllowance(backupMaxSize);
    for (const folders of [this.roots, undefined]) {
      while (bytesUsed(store) > allowance) {
        let excess = bytesUsed(store) - allowance * (folders ? PRUNE_TO : 1);
        const toPrune: ChangeHeader[] = [];
        for (const change of store.changes.oldestFirst(folders).filter(({ id }) => id !== newest)) {
          toPrune.push(change);
          excess -= storedSize(store.changes.steps(change.id));
          if (excess <= 0) break;
        }
        if (toPrune.length === 0) break;
        await prune(store, toPrune, "past --backup-max-size");
      }
    }
    if ((stat(store.paths.inStore("journal.db-wal"))?.size ?? 0) > logAllowance(backupMaxSize)) emptyLog(store);
  }
}

/** Removes changes from the history, frees their disk space, and logs it. */
export async function prune(store: Store, changes: ChangeHeader[], why = "on request"): Promise<void> {
  if (changes.length === 0) return;
  const { database } = store;
  const forget = (batch: ChangeHeader[]): void => {
    store.changes.forget(batch.map((change) => change.id));
    store.checkpoints.breakBy(batch);
  };
  try {
    await database.transaction(() => {
      forget(changes);
      database.script("PRAGMA incremental_vacuum");
    });
  } catch (error) {
    if (!isDiskFull(error)) throw error;
    for (let start = 0; start < changes.length; start += SMALL_BATCH.changes) {
      emptyLog(store);
      await database.transaction(() => forget(changes.slice(start, start + SMALL_BATCH.changes)));
    }
    while (database.value<number>("PRAGMA freelist_count")! > 0) {
      emptyLog(store);
      await database.transaction(() => database.script(`PRAGMA incremental_vacuum(${SMALL_BATCH.pages})`));
    }
  }
  await store.contents.sweep();
  emptyLog(store);
  const ids = changes.map((change) => change.id).sort((a, b) => a - b);
  log("info", `Purged ${ids.length} of the changes b${ids[0]} to b${ids.at(-1)} from the history, ${why}.`);
}

/** The size of the history. The trash is apart from it. */
export function bytesUsed({ database, contents }: Store): number {
  return database.value<number>("PRAGMA page_count")! * database.value<number>("PRAGMA page_size")! +
    contents.bytesInFiles();
}

function emptyLog(store: Store): void {
  store.database.script("PRAGMA wal_checkpoint(TRUNCATE)");
}
