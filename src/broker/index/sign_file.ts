// Reads one file for the index.
import { Buffer, isUtf8 } from "node:buffer";
import { closeSync, constants, fstatSync, openSync, readSync } from "node:fs";
import { SIGNED_BLOCK_BYTES } from "../../threads/index_messages.ts";
import { LONGEST_NEEDLE, signaturesOf } from "./grams.ts";
import type { SignedFile } from "./segment.ts";

const LARGEST_FILE = 32 * 1024 ** 2;
/** Deno gives ctime in whole seconds, so a file this new could change again and keep its stamp. */
const SETTLING_MS = 2000;
const FLAGS = constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK;
/** As far as encoding detection looks for a NUL. */
const HEAD_BYTES = 8000;
/** The start of a UTF-16, UTF-32 or binary file. */
const NOT_PLAIN = /^(?:\xff\xfe|\xfe\xff)|\0/;
/** ISO 2022 is valid UTF-8, but spells other scripts with this byte and ASCII. */
const ESCAPE = 0x1b;

const PIECE_BYTES = 32 * SIGNED_BLOCK_BYTES;
/** Pieces overlap as their blocks do. */
const shared = Buffer.allocUnsafeSlow(PIECE_BYTES + LONGEST_NEEDLE);

export function stampOf({ dev, ino, size, mtime, ctime }: Deno.FileInfo): string {
  return [dev, ino, size, mtime?.getTime(), ctime?.getTime()].map((field) => field?.toString(36)).join(":");
}

/** Undefined if the file must always be a candidate. `info` is from `lookedAt` or later. */
export function signFile(path: string, info: Deno.FileInfo, lookedAt: number): SignedFile | undefined {
  if (info.size > LARGEST_FILE) return undefined;
  const file = openSync(path, FLAGS);
  try {
    const opened = fstatSync(file);
    if (opened.ino !== info.ino || opened.size !== info.size) return undefined;
    const isSettled = Number.isSafeInteger(info.ino) && (info.ctime?.getTime() ?? Infinity) < lookedAt - SETTLING_MS;
    const signed: SignedFile = { stamp: isSettled ? stampOf(info) : "", isUtf8: true, signatures: [] };
    for (let start = 0; start < info.size; start += PIECE_BYTES) {
      const piece = shared.subarray(0, Math.min(shared.length, info.size - start));
      if (readSync(file, piece, 0, piece.length, start) < piece.length) return undefined;
      if (start === 0 && NOT_PLAIN.test(piece.toString("latin1", 0, HEAD_BYTES))) return undefined;
      const characters = piece.subarray(start && characterAt(piece, 0), characterAt(piece, PIECE_BYTES));
      signed.isUtf8 &&= isUtf8(characters) && !characters.includes(ESCAPE);
      signed.signatures.push(...signaturesOf(piece, PIECE_BYTES));
    }
    return signed;
  } finally {
    closeSync(file);
  }
}

/** The first offset from `at` on where a UTF-8 character could start. */
function characterAt(bytes: Uint8Array, at: number): number {
  let start = at;
  while (start < at + 3 && (bytes[start] & 0xc0) === 0x80) start++;
  return start;
}
