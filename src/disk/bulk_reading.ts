import { Buffer } from "node:buffer";
import { closeSync, constants, openSync, readSync } from "node:fs";
import type { AllowedPath } from "./allowed_path.ts";
import { recheckedPath } from "./symlink_race.ts";

/** V8 gives a larger string pages of its own, which costs more than the copying. */
const PIECE_BYTES = 64 * 1024;
/** These stand in for a stat of each file: one that has become a link is refused, and a pipe does not block. */
const FLAGS = constants.O_RDONLY | (constants.O_NOFOLLOW ?? 0) | (constants.O_NONBLOCK ?? 0);

/** The method behind `toString("latin1")`, which is a fifth faster than going through that. */
type Slicing = Buffer & { latin1Slice(start: number, end: number): string };

let shared: Slicing | undefined;

/**
 * The bytes of a file that a listing called regular, one character for each, in pieces. Each piece after the first
 * begins with the last `overlap` bytes of the one before. It is made for passing over many thousands of files.
 */
export function* latin1Pieces(path: AllowedPath, overlap: number): Generator<string> {
  const buffer = shared ??= Buffer.allocUnsafeSlow(PIECE_BYTES) as Slicing;
  const file = openSync(recheckedPath(path, { follows: true }), FLAGS);
  try {
    for (let carried = "";;) {
      let filled = carried ? buffer.write(carried, "latin1") : 0;
      for (let count = 1; count > 0 && filled < PIECE_BYTES; filled += count) {
        count = readSync(file, buffer, filled, PIECE_BYTES - filled, null);
      }
      const piece = buffer.latin1Slice(0, filled);
      yield piece;
      if (filled < PIECE_BYTES) return;
      carried = piece.slice(filled - overlap);
    }
  } finally {
    closeSync(file);
  }
}
