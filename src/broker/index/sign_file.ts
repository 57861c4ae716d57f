// Reads one file for the index.
import { Buffer, isUtf8 } from "node:buffer";
import { closeSync, constants, fstatSync, openSync, readSync } from "node:fs";
import { signaturesOf } from "./grams.ts";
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

const shared = Buffer.allocUnsafeSlow(1024 ** 2);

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
    const bytes = info.size > shared.length ? Buffer.allocUnsafeSlow(info.size) : shared.subarray(0, info.size);
    const head = readSync(file, bytes, 0, Math.min(HEAD_BYTES, bytes.length), null);
    if (NOT_PLAIN.test(bytes.toString("latin1", 0, head))) return undefined;
    const rest = head < bytes.length ? readSync(file, bytes, head, bytes.length - head, null) : 0;
    if (head + rest < bytes.length) return undefined;
    const isSettled = Number.isSafeInteger(info.ino) && (info.ctime?.getTime() ?? Infinity) < lookedAt - SETTLING_MS;
    return {
      stamp: isSettled ? stampOf(info) : "",
      isUtf8: isUtf8(bytes) && !bytes.includes(ESCAPE),
      signatures: signaturesOf(bytes),
    };
  } finally {
    closeSync(file);
  }
}
