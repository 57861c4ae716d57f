import { Buffer } from "node:buffer";
import type { Machine } from "../../base/machine.ts";

/** Patterns come on stdin, and only absolute folders follow `--`, so nothing that is asked can become an option. */
export const FLAGS: readonly string[] = [
  "--no-config",
  "--no-ignore",
  "--hidden",
  "--no-follow",
  "--text",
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

/** The patterns, one a line with every character escaped, and the flags that they need. */
export function searchFor(literals: readonly string[]): { patterns: string; flags: string[] } {
  const escaped = (text: string): string[] => Array.from(text, (one) => `\\x{${one.codePointAt(0)!.toString(16)}}`);
  if (literals.every((literal) => /^\p{ASCII}*$/u.test(literal))) {
    // In UTF-16 and UTF-32, ASCII characters have one or three NULs between them. Other encodings keep ASCII as it is.
    const spaced = literals.flatMap((literal) => [0, 1, 3].map((nuls) => escaped(literal).join("\\x00".repeat(nuls))));
    return { patterns: `${spaced.join("\n")}\n`, flags: ["--encoding=none", "--no-unicode"] };
  }
  // Only Unicode text can be ruled out. Ripgrep decodes what is not into U+FFFD, or leaves a NUL or ISO-2022's ESC $.
  const sought = [...literals, "\ufffd", "\0", "\x1b$"].map((literal) => escaped(literal).join(""));
  return { patterns: `${sought.join("\n")}\n`, flags: ["--encoding=utf-8"] };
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
