import { Buffer } from "node:buffer";
import { closeSync, constants, openSync, readSync } from "node:fs";
import type { AllowedPath } from "./allowed_path.ts";
import { recheckedPath } from "./symlink_race.ts";

/** These stand in for a stat of each file: one that has become a link is refused, and a pipe does not block. */
const FLAGS = constants.O_RDONLY | (constants.O_NOFOLLOW ?? 0) | (constants.O_NONBLOCK ?? 0);

/** The methods behind `toString`, which are a fifth faster than going through that. */
type Slicing = Buffer & Record<"latin1Slice" | "utf8Slice", (start: number, end: number) => string>;

let shared: Slicing | undefined;

export interface PieceOptions {
  encoding: "latin1" | "utf8";
  /** Each piece starts this many bytes after the one before. V8 is slow to make a string of over 64 KB. */
  step: number;
  /** It goes on for this many bytes into the next. */
  overlap: number;
  /** Pieces count from 0. It must want one now and then, since only a read finds the file's end. */
  isWanted?(piece: number): boolean;
}

/** The text of a file that a listing called regular, in pieces. It is made for passing over many thousands of files. */
export function* textPieces(path: AllowedPath, { encoding, step, overlap, isWanted }: PieceOptions): Generator<string> {
  const length = step + overlap;
  const buffer = shared = shared && shared.length >= length ? shared : Buffer.allocUnsafeSlow(length) as Slicing;
  const file = openSync(recheckedPath(path, { follows: true }), FLAGS);
  try {
    for (let piece = 0;; piece++) {
      if (isWanted?.(piece) === false) continue;
      let filled = 0;
      for (let count = 1; count > 0 && filled < length; filled += count) {
        count = readSync(file, buffer, filled, length - filled, piece * step + filled);
      }
      yield encoding === "utf8" ? buffer.utf8Slice(0, filled) : buffer.latin1Slice(0, filled);
      if (filled <= step) return;
    }
  } finally {
    closeSync(file);
  }
}
