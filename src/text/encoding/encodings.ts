import { ToolError } from "../../base/errors.ts";
import { type Codec, describeCharacter, REPLACEMENT } from "./codec.ts";
import { iso2022JpCodec } from "./iso_2022_jp.ts";
import { legacyCodec } from "./legacy_codec.ts";
import * as sniff from "./sniff.ts";
import { UTF16BE, UTF16LE, UTF8 } from "./unicode_codecs.ts";

export type { Codec };

export interface Encoding {
  label: string;
  bomLength: number;
  /** It was inferred from the bytes alone, and may be wrong. */
  guessed: boolean;
}

export interface EncodingHints {
  /** The caller's `encoding` argument. */
  requested?: string;
  /** The labels in .editorconfig and .gitattributes, in that order. They are asked for only when the bytes leave doubt. */
  declared?: () => string[];
  /** The start of the file, if the bytes are from further on. */
  head?: Uint8Array;
  fallback?: string;
}

/** UTF-32LE comes before UTF-16LE, whose mark is the start of its own. */
const BOMS: ReadonlyMap<string, readonly number[]> = new Map([
  ["utf-8", [0xef, 0xbb, 0xbf]],
  ["utf-32le", [0xff, 0xfe, 0, 0]],
  ["utf-32be", [0, 0, 0xfe, 0xff]],
  ["utf-16le", [0xff, 0xfe]],
  ["utf-16be", [0xfe, 0xff]],
]);

/** From a label's letters and digits to its usual spelling. */
const SPELLINGS: readonly (readonly [RegExp, string])[] = [
  [/^(utf8(bom|sig)?|unicode11utf8|cp65001)$/, "utf-8"],
  [/^(utf16(le)?(bom)?|ucs2(le)?|unicode)$/, "utf-16le"],
  [/^(utf32(le)?|ucs4(le)?)$/, "utf-32le"],
  [/^utf(16|32)be$/, "utf-$1be"],
  [/^(?:windows|win|cp)?(125\d|874)$/, "windows-$1"],
  [/^(latin1|l1)$/, "iso-8859-1"],
  [/^iso8859(\d\d?)$/, "iso-8859-$1"],
  [/^(us)?ascii$/, "us-ascii"],
  [/^(shiftjis|sjis|cp932|windows31j)$/, "shift_jis"],
  [/^euc(jp|kr)$/, "euc-$1"],
  [/^eucjis2004$/, "euc-jp"],
  [/^iso2022jp$/, "iso-2022-jp"],
  [/^koi8([ru])$/, "koi8-$1"],
];

/** iconv-lite knows these, but their bytes do not map to characters one by one. */
const UNSPLICEABLE = /base64|hex|binary|utf7|cesu8/;

const codecs = new Map<string, Codec>([["utf-8", UTF8], ["utf-16le", UTF16LE], ["utf-16be", UTF16BE]]);

/** The usual spelling of an encoding's name, or undefined if it is not one that can be read and written. */
export async function canonicalEncoding(label: string): Promise<string | undefined> {
  const key = label.toLowerCase().replace(/[^a-z0-9]/g, "");
  if (!key || UNSPLICEABLE.test(key)) return undefined;
  const spelling = SPELLINGS.find(([pattern]) => pattern.test(key));
  const canonical = spelling ? key.replace(...spelling) : label.trim().toLowerCase();
  const codec = codecs.get(canonical) ??
    await (canonical === "iso-2022-jp" ? iso2022JpCodec() : legacyCodec(canonical));
  if (!codec) return undefined;
  codecs.set(canonical, codec);
  return canonical;
}

/** As `canonicalEncoding`, but an unknown label is VALIDATION. */
export async function knownEncoding(label: string): Promise<string> {
  const canonical = await canonicalEncoding(label);
  if (canonical) return canonical;
  throw new ToolError(
    "VALIDATION",
    `Unknown encoding ${JSON.stringify(label.slice(0, 40))}.`,
    "Use a label such as utf-8, utf-16le, windows-1252 or shift_jis, or leave encoding out.",
  );
}

export async function codecFor(label: string): Promise<Codec> {
  return codecs.get(label) ?? codecs.get(await knownEncoding(label))!;
}

/** The byte order mark of an encoding, which is empty if it has none. */
export function bomOf(label: string): Uint8Array {
  return Uint8Array.from(BOMS.get(label) ?? []);
}

function markedAs(bytes: Uint8Array, label: string): Encoding | undefined {
  const bom = BOMS.get(label);
  return bom?.every((byte, at) => bytes[at] === byte) ? { label, bomLength: bom.length, guessed: false } : undefined;
}

function unmarked(label: string, guessed = false): Encoding {
  return { label, bomLength: 0, guessed };
}

/**
 * Goes by the argument, the BOM, valid UTF-8, .editorconfig, a declaration, the fallback, then a guess. Undefined means
 * binary. `partial` says that the bytes are only the head of a file.
 */
export async function detectEncoding(
  bytes: Uint8Array,
  hints: EncodingHints,
  { partial = false }: { partial?: boolean } = {},
): Promise<Encoding | undefined> {
  if (hints.requested) {
    const label = await knownEncoding(hints.requested);
    const orderIsOpen = /^utf-?(16|32)$/i.test(hints.requested);
    return markedAs(bytes, label) ?? (orderIsOpen ? markedAs(bytes, label.replace("le", "be")) : undefined) ??
      unmarked(label);
  }
  for (const label of BOMS.keys()) {
    const marked = markedAs(bytes, label);
    if (marked) return marked;
  }
  const hasNul = sniff.hasBinaryNul(bytes);
  if (!hasNul && sniff.isValidUtf8(bytes, partial)) {
    const escaped = sniff.iso2022In(bytes);
    // The other kinds of ISO-2022 are not decoded. As ASCII, they at least take in no UTF-8.
    return unmarked(escaped ? escaped === "japanese" ? "iso-2022-jp" : "us-ascii" : "utf-8");
  }
  return hasNul ? await detectUtf16(bytes, hints) : await detectEightBit(bytes, hints);
}

/** `inside` is the label that the file gives itself. */
async function statedLabels({ declared, fallback }: EncodingHints, inside?: string): Promise<string[]> {
  const labels = await Promise.all([...declared?.() ?? [], inside, fallback].map((it) => canonicalEncoding(it ?? "")));
  return labels.filter((label) => label !== undefined);
}

async function detectUtf16(bytes: Uint8Array, hints: EncodingHints): Promise<Encoding | undefined> {
  const readings = ["utf-16le", "utf-16be"].map((label) => ({ label, ...sniff.readAsUtf16(bytes, label) }))
    .filter(({ clean }) => clean);
  if (readings.length === 0) return undefined;
  const stated = (await statedLabels(hints)).find((label) => readings.some((reading) => reading.label === label));
  if (stated) return unmarked(stated);
  const plain = readings.find(({ asciiShare }) => asciiShare > 0.5);
  return plain && unmarked(plain.label, true);
}

async function detectEightBit(bytes: Uint8Array, hints: EncodingHints): Promise<Encoding | undefined> {
  if (sniff.hasManyControls(bytes)) return undefined;
  const sample = sniff.nonAsciiSample(bytes);
  const mostlyUtf8 = sniff.isMostlyUtf8(sample);
  const inside = await believableDeclaration(hints.head ?? bytes, sample);
  // A project that declares Unicode may still hold an old file that plainly is not.
  const stated = (await statedLabels(hints, inside)).find((label) => label === "utf-8" ? mostlyUtf8 : !BOMS.has(label));
  if (stated) return unmarked(stated);
  if (mostlyUtf8) return unmarked("utf-8", true);
  return unmarked(await canonicalEncoding(await sniff.guessLegacy(sample) ?? "") ?? "windows-1252", true);
}

/** The encoding that a file declares, unless its bytes say otherwise. */
async function believableDeclaration(head: Uint8Array, sample: Uint8Array): Promise<string | undefined> {
  const label = await canonicalEncoding(sniff.declaredInside(head) ?? "");
  // The sample may end inside a character.
  if (!label || codecs.get(label)!.decode(sample).slice(0, -3).includes(REPLACEMENT)) return undefined;
  // Latin-1 has only control characters here, where Windows has quotes and dashes. Browsers read it so too.
  return label === "iso-8859-1" && sample.some((byte) => byte >= 0x80 && byte < 0xa0) ? "windows-1252" : label;
}

/** Throws ENCODING if the encoding is only a guess and `text` has a non-ASCII character that `replaced` has not. */
export function assertSafeUnderGuess(encoding: Encoding, text: string, replaced = ""): void {
  if (!encoding.guessed) return;
  const unsafe = [...new Set(text.replace(/\p{ASCII}+/gu, ""))].find((character) => !replaced.includes(character));
  if (unsafe === undefined) return;
  throw new ToolError(
    "ENCODING",
    `The file's encoding is only a guess (${encoding.label}), so ${describeCharacter(unsafe)} may be written wrongly.`,
    `Pass encoding: "${encoding.label}" if the file reads correctly, or else its true encoding.`,
  );
}
