import { countLines, diffTexts, type TextDiff } from "../../text/diff/diff.ts";
import { countByteLines, diffLarge } from "../../text/diff/large_diff.ts";
import { codecFor, detectEncoding, type EncodingHints } from "../../text/encoding/encodings.ts";
import { countableByLf } from "../../text/line_endings.ts";

const LARGE_BYTES = 4 * 1024 ** 2;

/** The diff of two versions of a file, and the lines in each. Undefined if either is binary. */
export async function compareVersions(
  before: Uint8Array,
  after: Uint8Array,
  hints: EncodingHints,
  context: number,
): Promise<{ changes: TextDiff; oldLines: number; newLines: number } | undefined> {
  if (Math.max(before.length, after.length) > LARGE_BYTES && before.includes(10) && after.includes(10)) {
    const [old, now] = [await detectEncoding(before, hints), await detectEncoding(after, hints)];
    const codec = old && old.label === now?.label ? await codecFor(old.label) : undefined;
    if (codec?.newline.length === 1) {
      const changes = diffLarge(before.subarray(old!.bomLength), after.subarray(now!.bomLength), {
        decode: codec.decode,
        context,
      });
      const oldLines = countByteLines(before);
      return { changes, oldLines, newLines: oldLines + changes.added - changes.removed };
    }
  }
  const texts = (await decodeBoth(before, after, hints))?.map(countableByLf);
  if (!texts) return undefined;
  const [oldLines, newLines] = texts.map(countLines);
  return { changes: diffTexts(texts[0], texts[1], context), oldLines, newLines };
}

/** Two versions of a file as text, each read in its own encoding. Undefined if either is binary. */
export async function decodeBoth(
  before: Uint8Array,
  after: Uint8Array,
  hints: EncodingHints,
): Promise<[string, string] | undefined> {
  const [oldText, newText] = [await decode(before, hints), await decode(after, hints)];
  return oldText === undefined || newText === undefined ? undefined : [oldText, newText];
}

async function decode(bytes: Uint8Array, hints: EncodingHints): Promise<string | undefined> {
  const encoding = await detectEncoding(bytes, hints);
  return encoding && (await codecFor(encoding.label)).decode(bytes.subarray(encoding.bomLength)).toWellFormed();
}
