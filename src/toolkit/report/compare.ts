import type { FileDecoder } from "../../files/decoder.ts";
import { countLines, diffTexts, type TextDiff } from "../../text/diff/diff.ts";
import { countByteLines, diffLarge } from "../../text/diff/large_diff.ts";
import { countableByLf } from "../../text/line_endings.ts";

const LARGE_BYTES = 4 * 1024 ** 2;

/** The diff of two versions of a file, and the lines in each. Undefined if either is binary. */
export async function compareVersions(
  before: Uint8Array,
  after: Uint8Array,
  decoder: FileDecoder,
  context: number,
): Promise<{ changes: TextDiff; oldLines: number; newLines: number } | undefined> {
  if (Math.max(before.length, after.length) > LARGE_BYTES && before.includes(10) && after.includes(10)) {
    const [old, now] = [await decoder.format(before), await decoder.format(after)];
    if (old && now && old.codec === now.codec && old.codec.newline.length === 1) {
      const [oldBody, newBody] = [before.subarray(old.encoding.bomLength), after.subarray(now.encoding.bomLength)];
      const changes = diffLarge(oldBody, newBody, { decode: old.codec.decode, context });
      const oldLines = countByteLines(before);
      return { changes, oldLines, newLines: oldLines + changes.added - changes.removed };
    }
  }
  const texts = (await decodeBoth(before, after, decoder))?.map(countableByLf);
  if (!texts) return undefined;
  const [oldLines, newLines] = texts.map(countLines);
  return { changes: diffTexts(texts[0], texts[1], context), oldLines, newLines };
}

/** Two versions of a file as text, each read in its own encoding. Undefined if either is binary. */
export async function decodeBoth(
  before: Uint8Array,
  after: Uint8Array,
  decoder: FileDecoder,
): Promise<[string, string] | undefined> {
  const [old, now] = [await decoder.decode(before), await decoder.decode(after)];
  return old && now && [old.text.toWellFormed(), now.text.toWellFormed()];
}
