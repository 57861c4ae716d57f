// How --backup-max-size is shared between the history, SQLite's write-ahead log and the reserve.
import { ToolError } from "../../base/errors.ts";
import type { Settings } from "../../base/settings.ts";
import { distinctContents, type Step } from "../steps/steps.ts";

const LARGEST_LOG = 8 * 1024 ** 2;
const LARGEST_RESERVE = 1024 ** 2;
const EMPTY_TABLES_BYTES = 128 * 1024;
/** SQLite's shared index of its log. */
const LOG_INDEX_BYTES = 32 * 1024;
const ROW_BYTES = 256;

export function logAllowance(maxSize: number): number {
  return Math.min(LARGEST_LOG, Math.floor(maxSize / 4));
}

export function reserveAllowance(maxSize: number): number {
  return Math.min(LARGEST_RESERVE, Math.floor(maxSize / 16));
}

export function historyAllowance(maxSize: number): number {
  return maxSize - logAllowance(maxSize) - reserveAllowance(maxSize) - Math.min(LOG_INDEX_BYTES, maxSize / 8);
}

/** About the bytes that a change takes in the history. */
export function storedSize(steps: readonly Step[]): number {
  return distinctContents(steps).reduce((sum, { size }) => sum + size, steps.length * ROW_BYTES);
}

/** Refuses a change that history could not keep, since it could not be undone. */
export function requireRoomFor(steps: readonly Step[], { backupMaxSize }: Settings): void {
  if (storedSize(steps) + EMPTY_TABLES_BYTES <= historyAllowance(backupMaxSize)) return;
  throw new ToolError(
    "TOO_LARGE",
    "The old and new contents of this change do not fit in the history, so it could not be undone.",
    "Change fewer files at once, or ask the user to raise --backup-max-size.",
  );
}
