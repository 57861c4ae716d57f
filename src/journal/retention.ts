// Keeps the store within the owner's limits. Everything here runs under the lock.
import { stat } from "../disk/reading.ts";
import { ToolError } from "../errors.ts";
import type { Settings } from "../settings.ts";
import { type ChangeHeader, distinctContents } from "./changes.ts";
import type { Step } from "./steps.ts";
import { logAllowance, type Store } from "./store.ts";

/** Pruning goes a little below the limit, so that a full store is not pruned at every change. */
const PRUNE_TO = 0.9;
/** The empty tables, and SQLite's shared index of its log. */
const FIXED_BYTES = 96 * 1024;
const ROW_BYTES = 256;
/** The pages that even the smallest change adds to SQLite's log. */
const PAGES_OF_A_CHANGE = 64 * 1024;
const BURST_MS = 1000;

/** A change that history could not keep could not be undone, so it is not made. */
export function requireRoomFor(steps: Step[], { backupMaxSize }: Settings): void {
  if (weightOf(steps) + FIXED_BYTES <= historyAllowance(backupMaxSize)) return;
  throw new ToolError(
    "TOO_LARGE",
    "The old and new contents of this change do not fit in the history, so it could not be undone.",
    "Change fewer files at once, or ask the user to raise --backup-max-size.",
  );
}

/** Enforces the limits after each change, except in a burst of changes that are too small to reach one. */
export class Retention {
  #roomLeft = 0;
  #dueAt = 0;

  constructor(private readonly settings: Settings) {}

  async afterChange(store: Store, id: number, steps: Step[]): Promise<void> {
    const { backupMaxSize, backupMaxCount, backupMaxAge, trashMaxAge } = this.settings;
    this.#roomLeft -= weightOf(steps) + PAGES_OF_A_CHANGE;
    if (backupMaxCount === undefined && this.#roomLeft > 0 && performance.now() < this.#dueAt) return;
    await enforceLimits(store, this.settings, id);
    // Only a share, since other servers may be filling the same store.
    this.#roomLeft = Math.min(historyAllowance(backupMaxSize) - bytesUsed(store), logAllowance(backupMaxSize)) / 4;
    this.#dueAt = performance.now() + Math.min(BURST_MS, backupMaxAge / 100, trashMaxAge / 100);
  }
}

/** Drops the oldest changes, but never the one with id `newest`, and the trash that has expired. */
async function enforceLimits(store: Store, settings: Settings, newest: number): Promise<void> {
  const allowance = historyAllowance(settings.backupMaxSize);
  const oldestKept = Date.now() - settings.backupMaxAge;
  let surplus = settings.backupMaxCount === undefined ? 0 : store.changes.count() - settings.backupMaxCount;
  for (let excess = bytesUsed(store) - allowance;; excess = bytesUsed(store) - allowance) {
    if (excess > 0) excess += allowance * (1 - PRUNE_TO);
    const doomed: ChangeHeader[] = [];
    for (const change of store.changes.oldestFirst()) {
      if (change.id === newest || (excess <= 0 && surplus <= 0 && change.time >= oldestKept)) break;
      doomed.push(change);
      surplus--;
      if (excess > 0) excess -= weightOf(store.changes.steps(change.id));
    }
    if (doomed.length === 0) break;
    await prune(store, doomed);
  }
  if ((stat(store.paths.inStore("journal.db-wal"))?.size ?? 0) > logAllowance(settings.backupMaxSize)) emptyLog(store);
  // An interrupted change may still need its trash entries.
  if (store.changes.unfinished().length > 0) return;
  await store.trash.purge(store.trash.olderThan(Date.now() - settings.trashMaxAge).map((entry) => entry.id));
}

export async function prune(store: Store, changes: ChangeHeader[]): Promise<void> {
  await store.changes.forget(changes.map((change) => change.id), () => store.checkpoints.breakBy(changes));
  store.database.script("PRAGMA incremental_vacuum");
  emptyLog(store);
}

/** The size of the history. The trash is apart from it. */
export function bytesUsed({ database, contents }: Store): number {
  return database.value<number>("PRAGMA page_count")! * database.value<number>("PRAGMA page_size")! +
    contents.bytesInFiles();
}

function emptyLog(store: Store): void {
  store.database.script("PRAGMA wal_checkpoint(TRUNCATE)");
}

function historyAllowance(maxSize: number): number {
  return maxSize - logAllowance(maxSize) - Math.min(FIXED_BYTES / 3, maxSize / 8);
}

function weightOf(steps: Step[]): number {
  return distinctContents(steps).reduce((sum, { size }) => sum + size, steps.length * ROW_BYTES);
}
