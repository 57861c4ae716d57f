// Heuristics for bytes whose encoding is not declared.
import { Buffer, isUtf8 } from "node:buffer";
import { UTF8 } from "./unicode_codecs.ts";

const HEAD_BYTES = 8000;
const TEXT_BYTES_PER_NUL = 50;
const SAMPLE_BYTES = 16 * 1024;
/** How much ASCII on each side of a high byte goes into the sample. */
const SAMPLE_MARGIN = 40;

function isControl(code: number): boolean {
  return code < 8 || (code > 13 && code < 32 && code !== 26 && code !== 27);
}

/** Git's test for a binary file, except that a stray NUL among lines of plain text is forgiven. */
export function hasBinaryNul(bytes: Uint8Array): boolean {
  const head = bytes.subarray(0, HEAD_BYTES);
  if (!head.includes(0)) return false;
  const controls = head.filter(isControl);
  const isStray = controls.length * TEXT_BYTES_PER_NUL <= head.length && controls.every((code) => code === 0);
  return !(isStray && head.includes(0x0a) && isValidUtf8(head, true));
}

export function hasManyControls(bytes: Uint8Array): boolean {
  const head = bytes.subarray(0, HEAD_BYTES);
  return head.filter(isControl).length > Math.max(1, head.length * 0.03);
}

/** With `partial`, the bytes may end inside a character. */
export function isValidUtf8(bytes: Uint8Array, partial: boolean): boolean {
  if (isUtf8(bytes)) return true;
  if (!partial) return false;
  let last = bytes.length - 1;
  while (last > bytes.length - 3 && (bytes[last] & 0xc0) === 0x80) last--;
  return bytes[last] >= 0xc2 && isUtf8(bytes.subarray(0, last));
}

/** Whether the head, read in this byte order, is free of control characters, and how much of it is ASCII. */
export function readAsUtf16(bytes: Uint8Array, label: string): { clean: boolean; asciiShare: number } {
  const view = new DataView(bytes.buffer, bytes.byteOffset, Math.min(bytes.length, HEAD_BYTES));
  const units = Array.from({ length: view.byteLength >> 1 }, (_, at) => view.getUint16(at * 2, label === "utf-16le"));
  return {
    clean: units.length > 1 && !units.some(isControl),
    asciiShare: units.filter((unit) => unit < 0x80).length / units.length,
  };
}

/** The stretches around bytes above 127. Detectors go wrong on a sample that is mostly ASCII. */
export function nonAsciiSample(bytes: Uint8Array): Uint8Array {
  const pieces: Uint8Array[] = [];
  let size = 0;
  let end = 0;
  for (let at = 0; at < bytes.length && size < SAMPLE_BYTES; at++) {
    if (bytes[at] < 0x80) continue;
    const start = Math.max(end, at - SAMPLE_MARGIN);
    // Ending in ASCII keeps the last character whole.
    for (end = at + SAMPLE_MARGIN; at < end && end - start < SAMPLE_BYTES; at++) {
      if (bytes[at] >= 0x80) end = at + SAMPLE_MARGIN;
    }
    pieces.push(bytes.subarray(start, end));
    size += end - start;
    at = end - 1;
  }
  return Buffer.concat(pieces);
}

/** Legacy text forms valid UTF-8 sequences only by chance, and far more seldom than broken ones. */
export function isMostlyUtf8(sample: Uint8Array): boolean {
  let valid = 0;
  let broken = 0;
  for (const character of UTF8.decode(sample)) {
    if (character === "\ufffd") broken++;
    else if (character >= "\x80") valid++;
  }
  return valid > 0 && valid >= broken;
}

/** Labels to try for a sample that is not Unicode, likeliest first. Western European text needs none. */
export async function legacyCandidates(sample: Uint8Array): Promise<string[]> {
  // In the bundle, a CommonJS package has only its default export.
  const { default: { analyse } } = await import("chardet");
  const high = sample.filter((byte) => byte >= 0x80).length;
  const adjacent = sample.filter((byte, at) => byte >= 0x80 && sample[at + 1] >= 0x80).length;
  // Accents stand alone among ASCII letters; other scripts come in runs.
  const looksLatin = adjacent < high * 0.3;
  return analyse(sample)
    .filter(({ name, confidence }) => !/^(UTF|ASCII)/.test(name) && confidence >= (looksLatin ? 40 : 10))
    .map(({ name }) => name === "ISO-8859-1" ? "windows-1252" : name);
}
