// The diff of two versions of a file, from their bytes.
import { defineTask } from "../../threads/task.ts";
import { type Codec, codecFor, type Encoding } from "../encoding/encodings.ts";
import { countableByLf } from "../line_endings.ts";
import { countLines, diffTexts, type TextDiff } from "./diff.ts";
import { excerpt, type ExcerptSize } from "./excerpt.ts";
import { countByteLines, differingLength, diffLarge } from "./large_diff.ts";
import { focusedOnEdits } from "./long_lines.ts";

const LARGE_BYTES = 4 * 1024 ** 2;
/** A stretch this short has too few lines to be slow. */
const QUICK_BYTES = 1024;
const LF = 10;

export interface EncodedText {
  bytes: Uint8Array;
  encoding: Encoding;
}

export interface VersionsDiff extends Omit<TextDiff, "lines"> {
  /** The start of the hunks. */
  lines: string[];
  oldLines: number;
  newLines: number;
}

interface VersionsRequest {
  versions: EncodedText[];
  context: number;
  shown: ExcerptSize;
}

export function codecsFor({ versions }: { versions: EncodedText[] }): Promise<Codec[]> {
  return Promise.all(versions.map(({ encoding }) => codecFor(encoding.label)));
}

export function sizeOfVersions({ versions: [old, now] }: { versions: EncodedText[] }): number {
  return old.bytes.length + now.bytes.length;
}

export function withoutBom({ bytes, encoding }: EncodedText): Uint8Array {
  return bytes.subarray(encoding.bomLength);
}

export const diffVersions = defineTask({
  name: "diff_versions",
  hint: "Compare smaller files.",
  size: (request: VersionsRequest) => sizeOfVersions(request),
  place({ versions: [old, now] }) {
    return differingLength(old.bytes, now.bytes) <= QUICK_BYTES ? "inline" : undefined;
  },
  load: (request) => codecsFor(request),
  run({ versions, context, shown }, { loaded: codecs }): VersionsDiff {
    const { diff: { added, removed, isCoarse, lines }, oldLines } = diffOf(versions.map(withoutBom), codecs, context);
    const start = excerpt(focusedOnEdits(lines(), shown.width), shown);
    return { added, removed, isCoarse, lines: start, oldLines, newLines: oldLines + added - removed };
  },
});

function diffOf(bodies: Uint8Array[], codecs: Codec[], context: number): { diff: TextDiff; oldLines: number } {
  const [before, after] = bodies;
  const isLarge = Math.max(before.length, after.length) > LARGE_BYTES;
  if (isLarge && codecs[0] === codecs[1] && codecs[0].newline.length === 1 && bodies.every((it) => it.includes(LF))) {
    return { diff: diffLarge(before, after, { decode: codecs[0].decode, context }), oldLines: countByteLines(before) };
  }
  const [old, now] = bodies.map((body, side) => countableByLf(codecs[side].decode(body).toWellFormed()));
  return { diff: diffTexts(old, now, context), oldLines: countLines(old) };
}
