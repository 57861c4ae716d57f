// Finds files with equal bytes: by size, then by their first block, and only then by all of them.
import { createHash } from "node:crypto";
import type { AllowedPath } from "../disk/allowed_path.ts";
import { FileReader } from "../disk/reading.ts";
import type { Job } from "../threads/job.ts";
import { isUnreadable } from "./content/candidates.ts";

const HEAD_BYTES = 16 * 1024;
const BLOCK_BYTES = 1024 * 1024;

export interface SizedFile {
  path: AllowedPath;
  size: number;
}

export interface Duplicates<File> {
  /** The largest files first. */
  groups: File[][];
  unreadable: string[];
  /** Set if time ran out. Files of this size or less were not all compared. */
  stoppedAtSize?: number;
}

/** `deadline` is in the terms of `performance.now`. */
export async function findDuplicates<File extends SizedFile>(
  files: readonly File[],
  deadline: number,
  job: Job,
): Promise<Duplicates<File>> {
  const found: Duplicates<File> = { groups: [], unreadable: [] };
  const isLate = (): boolean => performance.now() > deadline;
  const split = async (group: File[], length: number): Promise<File[][]> => {
    const hashes = new Map<File, string>();
    for (const file of group) {
      try {
        hashes.set(file, await hashStart(file.path, length, isLate, job));
      } catch (error) {
        if (isUnreadable(error)) found.unreadable.push(file.path.shown);
      }
    }
    return repeated([...hashes.keys()], (file) => hashes.get(file));
  };
  for (const sameSize of repeated(files, ({ size }) => size).sort(([a], [b]) => b.size - a.size)) {
    const { size } = sameSize[0];
    for (const sameHead of await split(sameSize, Math.min(size, HEAD_BYTES))) {
      const groups = size > HEAD_BYTES ? await split(sameHead, size) : [sameHead];
      if (isLate()) return { ...found, stoppedAtSize: size };
      found.groups.push(...groups);
    }
  }
  return found;
}

function repeated<Item>(items: readonly Item[], keyOf: (item: Item) => unknown): Item[][] {
  return [...Map.groupBy(items, keyOf).values()].filter(({ length }) => length > 1);
}

/** The hash means nothing once `isLate`. */
async function hashStart(path: AllowedPath, length: number, isLate: () => boolean, job: Job): Promise<string> {
  using reader = FileReader.open(path);
  const hash = createHash("sha256");
  for (let start = 0; start < length && !isLate(); start += BLOCK_BYTES) {
    await job.yieldIfDue();
    hash.update(reader.read(start, Math.min(BLOCK_BYTES, length - start)));
  }
  return hash.digest("hex");
}
