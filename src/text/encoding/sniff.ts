// Heuristics for bytes whose encoding is not declared.
import { Buffer, isAscii, isUtf8 } from "node:buffer";
import { UTF8 } from "./unicode_codecs.ts";

const ESCAPE = 0x1b;
const HEAD_BYTES = 8000;
const TEXT_BYTES_PER_NUL = 50;
const SAMPLE_BYTES = 16 * 1024;
/** How much ASCII on each side of a high byte goes into the sample. */
const SAMPLE_MARGIN = 40;
/** The encodings that may be guessed. Each can be written back, and keeps ASCII as it is. */
const GUESSED = `cp874 cp1250 cp1251 cp1252 cp1253 cp1254 cp1255 cp1256 cp1257 cp1258 iso8859-2 iso8859-5 iso8859-6
  iso8859-7 iso8859-8 koi8-r koi8-u cp850 cp855 cp866 mac-roman mac-cyrillic cp932 euc_jis_2004 cp949 gb18030 big5hkscs`
  .split(/\s+/);
/** With fewer bytes above 127, or a smaller lead in confidence, the detector's choice is noise. */
const FEW_HIGH_BYTES = 8;
const CLEAR_LEAD = 0.035;
const DECLARATIONS = [
  /^\s*<\?xml\s[^>]*?encoding\s*=\s*["']([\w.:-]+)/,
  /^(?=\s*<)[^]*?<meta\s[^<>]*?charset\s*=\s*["']?([\w.:-]+)/i,
  /^@charset "([\w.:-]+)/,
  /^(?:.*\r?\n)?[ \t]*(?:#|\/[/*]|--|[;%]).*?coding[:=][ \t]*([\w.-]+)/,
];

function latin1Head(bytes: Uint8Array): string {
  return Buffer.from(bytes.subarray(0, HEAD_BYTES)).toString("latin1");
}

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

/** A PDF may be all ASCII, but it holds byte offsets, which any edit breaks. */
export function isPdf(bytes: Uint8Array): boolean {
  return bytes[0] === 0x25 && /^%PDF-\d\.\d\s[^]*?\d \d+ obj/.test(latin1Head(bytes));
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

/**
 * The likeliest encoding of a sample that is not Unicode. A few lone accents or currency signs fit many encodings about
 * equally, and then the commonest one wins.
 */
export async function guessLegacy(sample: Uint8Array): Promise<string | undefined> {
  const { detectAll } = await import("jschardet");
  const guesses = detectAll(sample, { detectEncodings: GUESSED, minimumThreshold: 0 });
  const western = guesses.find(({ encoding }) => encoding === "Windows-1252");
  const text = latin1Head(sample);
  const isFew = text.replace(/\p{ASCII}/gu, "").length < FEW_HIGH_BYTES;
  const isToss = western && !/[\x80-\xff]{3}/.test(text) &&
    (isFew || guesses[0].confidence - western.confidence < CLEAR_LEAD);
  return (isToss ? western : guesses[0]).encoding ?? undefined;
}

/** The ISO-2022 encoding whose escapes the bytes hold. Such text is all ASCII bytes, so it passes for UTF-8. */
export function iso2022In(bytes: Uint8Array): "japanese" | "other" | undefined {
  // Looking for one byte is many times quicker than looking for two.
  if (!bytes.includes(ESCAPE)) return undefined;
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const at = buffer.indexOf("\x1b$");
  if (at < 0 || !isAscii(bytes)) return undefined;
  const set = buffer.toString("latin1", at + 2, at + 4);
  return /^[@B]/.test(set) ? "japanese" : /^[()*+][A-Q]/.test(set) ? "other" : undefined;
}

/** The label in an XML declaration, an HTML `meta` element, a CSS `@charset` or a `coding:` comment. */
export function declaredInside(bytes: Uint8Array): string | undefined {
  const head = latin1Head(bytes);
  return DECLARATIONS.map((declaration) => declaration.exec(head)?.[1]).find(Boolean);
}
