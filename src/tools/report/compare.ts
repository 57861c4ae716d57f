import { codecFor, detectEncoding, type EncodingHints } from "../../text/encodings.ts";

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
