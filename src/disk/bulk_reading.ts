import { Buffer } from "node:buffer";
import { closeSync, constants, openSync, readSync } from "node:fs";
import type { AllowedPath } from "./allowed_path.ts";
import { recheckedPath } from "./symlink_race.ts";

/** V8 gives a larger string pages of its own, which costs more than the copying. */
const PIECE_BYTES = 64 * 1024;
/** These stand in for a stat of each file: one that has become a link is refused, and a pipe does not block. */
const FLAGS = constants.O_RDONLY | (constants.O_NOFOLLOW ?? 0) | (constants.O_NONBLOCK ?? 0);

/** The methods behind `toString`, which are a fifth faster than going through that. */
type Slicing = Buffer & Record<"latin1Slice" | "utf8Slice", (start: number, end: number) => string>;

const NO_BYTES = new Uint8Array();

let shared: Slicing | undefined;

/**
 * The text of a file that a listing called regular, in pieces. Each piece after the first begins with the last
 * `overlap` bytes of the one before. It is made for passing over many thousands of files.
 */
export function* textPieces(path: AllowedPath, encoding: "latin1" | "utf8", overlap: number): Generator<string> {
  const buffer = shared ??= Buffer.allocUnsafeSlow(PIECE_BYTES) as Slicing;
  const file = openSync(recheckedPath(path, { follows: true }), FLAGS);
  try {
    for (let carried = NO_BYTES;;) {
      buffer.set(carried);
      let filled = carried.length;
      for (let count = 1; count > 0 && filled < PIECE_BYTES; filled += count) {
        count = readSync(file, buffer, filled, PIECE_BYTES - filled, null);
      }
      // Another call may use the buffer before the next piece is asked for.
      if (filled === PIECE_BYTES) carried = new Uint8Array(buffer.subarray(filled - overlap));
      yield encoding === "utf8" ? buffer.utf8Slice(0, filled) : buffer.latin1Slice(0, filled);
      if (filled < PIECE_BYTES) return;
    }
  } finally {
    closeSync(file);
  }
}
