// The one way that a tool puts content in a file. Text is encoded to suit the file.
import { Buffer } from "node:buffer";
import type { AllowedPath } from "../disk/allowed_path.ts";
import { type ConventionsContext, conventionsFor } from "../files/conventions.ts";
import { FileDecoder, type TextFormat } from "../files/decoder.ts";
import type { Plan } from "../journal/plan/plan.ts";
import { assertSafeUnderGuess, bomOf, canonicalEncoding, codecFor, knownEncoding } from "../text/encoding/encodings.ts";
import { endingOf, lastEndingOf, type LineEnding, withEnding } from "../text/line_endings.ts";

/** A multiple of every encoding's unit. */
const APPEND_SAMPLE = 64 * 1024;

export interface WriteOptions {
  /** The default is `overwrite`. `edit` also replaces the bytes, but with ones that were made from the old. */
  how?: "overwrite" | "append" | "edit";
  /** Overrides the encoding that the file or the project has. */
  encoding?: string;
  /** Overrides the line ending likewise. */
  ending?: LineEnding;
  /** The permission bits of a new file. */
  mode?: number;
}

interface Style {
  label: string;
  bom: boolean;
  /** Undefined leaves the text's own. */
  ending?: LineEnding;
}

/** Plans a write, and resolves to the number of bytes written. Content that is already bytes is written exactly. */
export async function writeText(
  context: ConventionsContext,
  plan: Plan,
  file: AllowedPath,
  content: string | Uint8Array,
  options: WriteOptions = {},
): Promise<number> {
  const { how = "overwrite", mode } = options;
  const encodeFor = how === "append" ? encodeAppended : encodeWholeFile;
  const bytes = typeof content === "string" ? await encodeFor(context, plan, file, content, options) : content;
  if (how === "append") plan.append(file, bytes);
  else plan.write(file, bytes, { whole: how === "overwrite", mode });
  return bytes.length;
}

async function encode(text: string, { label, bom, ending }: Style): Promise<Uint8Array> {
  const body = bom ? text.replace(/^\ufeff/, "") : text;
  const bytes = (await codecFor(label)).encode(ending ? withEnding(body, ending) : body);
  return bom ? Buffer.concat([bomOf(label), bytes]) : bytes;
}

/** UTF-16 and UTF-32 get a BOM, since little can read them without one. */
function wantsBom(name: string, label: string): boolean {
  return label === "utf-8" ? /(bom|sig)$/i.test(name) : bomOf(label).length > 0;
}

async function newFileStyle(context: ConventionsContext, file: AllowedPath, options: WriteOptions): Promise<Style> {
  const { charset, ending } = await conventionsFor(context, file);
  const name = options.encoding || (charset && await canonicalEncoding(charset) ? charset : "utf-8");
  const label = await knownEncoding(name);
  return { label, bom: wantsBom(name, label), ending: options.ending ?? ending };
}

function sizeOf(plan: Plan, file: AllowedPath): number {
  return plan.kind(file) === "file" ? plan.size(file) : 0;
}

/** The bytes of a whole file. One that exists keeps its encoding, its BOM, and its line ending if it has just one. */
async function encodeWholeFile(
  context: ConventionsContext,
  plan: Plan,
  file: AllowedPath,
  text: string,
  options: WriteOptions,
): Promise<Uint8Array> {
  const decoded = sizeOf(plan, file) > 0 ? await new FileDecoder(file, context).decode(plan.read(file)) : undefined;
  if (!decoded) return await encode(text, await newFileStyle(context, file, options));

  const { encoding: old, text: oldText } = decoded;
  const used = endingOf(oldText);
  const ending = options.ending ?? (used === "mixed" ? undefined : lastEndingOf(oldText));
  const kept = { label: old.label, bom: old.bomLength > 0, ending };
  if (!options.encoding) {
    assertSafeUnderGuess(old, text, oldText);
    return await encode(text, kept);
  }
  const label = await knownEncoding(options.encoding);
  const keepsBom = label === old.label && !/(bom|sig)$/i.test(options.encoding);
  return await encode(text, keepsBom ? kept : { label, bom: wantsBom(options.encoding, label), ending });
}

/** Detects from the head, and from the tail too if the head is plain ASCII, which passes for UTF-8 whatever follows. */
async function formatFromEnds(
  head: Uint8Array,
  tail: Uint8Array,
  detect: (bytes: Uint8Array) => Promise<TextFormat | undefined>,
): Promise<TextFormat | undefined> {
  const format = await detect(head);
  if (format?.encoding.label !== "utf-8" || head.some((byte) => byte >= 0x80)) return format;
  // The tail may start inside a character; what follows an ASCII byte does not.
  return await detect(tail.subarray(Math.max(0, tail.findIndex((byte) => byte < 0x80)))) ?? format;
}

/** The bytes to add to a file, in its encoding and with its last line ending. Only its two ends are read. */
async function encodeAppended(
  context: ConventionsContext,
  plan: Plan,
  file: AllowedPath,
  text: string,
  options: WriteOptions,
): Promise<Uint8Array> {
  const size = sizeOf(plan, file);
  if (size === 0) return await encode(text, await newFileStyle(context, file, options));
  const head = plan.readPart(file, 0, Math.min(size, APPEND_SAMPLE));
  const tailStart = Math.max(0, size - size % 4 - APPEND_SAMPLE);
  const tail = plan.readPart(file, tailStart, size - tailStart);
  const decoder = new FileDecoder(file, context, options.encoding);
  const format = await formatFromEnds(head, tail, (bytes) => decoder.format(bytes, { partial: head.length < size }));
  if (!format) return await encode(text, { label: "utf-8", bom: false, ending: options.ending });

  const { encoding, codec: { decode } } = format;
  assertSafeUnderGuess(encoding, text);
  const ending = options.ending ?? lastEndingOf(decode(tail)) ?? lastEndingOf(decode(head));
  return await encode(text, { label: encoding.label, bom: false, ending });
}
