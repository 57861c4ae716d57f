import { Buffer } from "node:buffer";
import type { Machine } from "../../base/machine.ts";

/** Patterns come on stdin, and only absolute folders follow `--`, so nothing that is asked can become an option. */
export const FLAGS: readonly string[] = [
  "--no-config",
  "--no-ignore",
  "--hidden",
  "--no-follow",
  "--text",
  "--encoding=none",
  "--no-unicode",
  "--no-mmap",
  "--null",
  "--file=-",
];

/**
 * Ripgrep holds a whole line in memory, and a disk image can be one line. These flags skip large files, at the cost of
 * a stat of every file. Only --debug tells that one was skipped.
 */
export const SIZE_FLAGS: readonly string[] = ["--max-filesize=32M", "--debug"];
/** How --debug reports a file over --max-filesize. */
export const SKIPPED_FOR_SIZE = /: \d+ bytes\r?$/m;

/** Windows allows 32,767 characters and the others at least 128 KB. The rest is left for the program and its flags. */
const ROOM_FOR_FOLDERS = { windows: 30_000, linux: 120_000, darwin: 120_000 };
/** Quotes and a space, or a NUL and a pointer. */
const COST_OF_A_WORD = 9;

/**
 * One pattern a line, with every byte escaped. In UTF-16 and UTF-32 of either byte order, ASCII characters have one or
 * three NULs between them. Every other encoding that is read keeps ASCII as it is.
 */
export function patternsFor(literals: readonly string[]): string {
  return literals.flatMap((literal) => {
    const bytes = [...Buffer.from(literal)].map((byte) => `\\x${byte.toString(16).padStart(2, "0")}`);
    return [0, 1, 3].map((nuls) => `${bytes.join("\\x00".repeat(nuls))}\n`);
  }).join("");
}

/** Splits folders into groups that each fit on a command line. */
export function inGroups(folders: readonly string[], os: Machine["os"]): string[][] {
  const groups: string[][] = [];
  let room = 0;
  for (const folder of folders) {
    const cost = Buffer.byteLength(folder) + COST_OF_A_WORD;
    if (cost > room) {
      groups.push([]);
      room = ROOM_FOR_FOLDERS[os];
    }
    groups.at(-1)!.push(folder);
    room -= cost;
  }
  return groups;
}
