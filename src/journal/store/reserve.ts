// A file that reserves disk space. On a full disk it is deleted, so that undo and cleanup can still write.
import { randomBytes } from "node:crypto";
import { writeUnsynced } from "../../disk/changing/files.ts";
import { removeTree } from "../../disk/changing/folders.ts";
import { isDiskFull } from "../../disk/failure.ts";
import { stat } from "../../disk/reading.ts";
import type { JournalPaths } from "../../policy/journal_paths.ts";

const RESERVE = "reserve";

/** The bytes are random, so that a disk that compresses still allocates the space. */
export function keepReserve(paths: JournalPaths, size: number): void {
  const file = paths.inStore(RESERVE);
  if (stat(file)?.size !== size) writeUnsynced(file, randomBytes(size));
}

/** Runs `work` again, with the reserve's space, if it failed on a full disk. A failed `work` must change nothing. */
export async function withReserve<T>(paths: JournalPaths, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    if (!isDiskFull(error) || !stat(paths.inStore(RESERVE))) throw error;
    await removeTree(paths.inStore(RESERVE));
    return await work();
  }
}
