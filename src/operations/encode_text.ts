// Turns a caller's text into the bytes that suit a file: a new one, one that is overwritten, or one that is added to.
import { Buffer } from "node:buffer";
import type { AllowedPath } from "../disk/allowed_path.ts";
import { conventionsFor, encodingHints } from "../files/conventions.ts";
import type { Plan } from "../journal/plan/plan.ts";
import {
  assertSafeUnderGuess,
  bomOf,
  canonicalEncoding,
  codecFor,
  detectEncoding,
  type Encoding,
  knownEncoding,
} from "../text/encoding/encodings.ts";
import { endingOf, lastEndingOf, type LineEnding, withEnding } from "../text/line_endings.ts";
import type { OperationContext } from "./context.ts";

/** A multiple of every encoding's unit. */
const APPEND_SAMPLE = 64 * 1024;

/** What the caller asked for, which wins over what the file or the project has. */
export interface TextWishes {
  encoding?: string;
  ending?: LineEnding;
}

interface Style {
  label: string;
  bom: boolean;
  /** Undefined leaves the text's own. */
  ending?: LineEnding;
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

async function newFileStyle(context: OperationContext, file: AllowedPath, wishes: TextWishes): Promise<Style> {
  const { charset, ending } = await conventionsFor(context, file);
  const name = wishes.encoding || (charset && await canonicalEncoding(charset) ? charset : "utf-8");
  const label = await knownEncoding(name);
  return { label, bom: wantsBom(name, label), ending: wishes.ending ?? ending };
}

function sizeOf(plan: Plan, file: AllowedPath): number {
  return plan.kind(file) === "file" ? plan.size(file) : 0;
}

/** The bytes of a whole file. One that exists keeps its encoding, its BOM, and its line ending if it has just one. */
export async function encodeWholeFile(
  context: OperationContext,
  plan: Plan,
  file: AllowedPath,
  text: string,
  wishes: TextWishes = {},
): Promise<Uint8Array> {
  const bytes = sizeOf(plan, file) > 0 ? plan.read(file) : undefined;
  const old = bytes && await detectEncoding(bytes, encodingHints(context, file));
  if (!bytes || !old) return await encode(text, await newFileStyle(context, file, wishes));

  const oldText = (await codecFor(old.label)).decode(bytes);
  const used = endingOf(oldText);
  const ending = wishes.ending ?? (used === "mixed" ? undefined : lastEndingOf(oldText));
  const kept = { label: old.label, bom: old.bomLength > 0, ending };
  if (!wishes.encoding) {
    assertSafeUnderGuess(old, text, oldText);
    return await encode(text, kept);
  }
  const label = await knownEncoding(wishes.encoding);
  const keepsBom = label === old.label && !/(bom|sig)$/i.test(wishes.encoding);
  return await encode(text, keepsBom ? kept : { label, bom: wantsBom(wishes.encoding, label), ending });
}

/** A head of plain ASCII passes for UTF-8 whatever follows it, so the tail gets a say. */
async function encodingFromEnds(
  head: Uint8Array,
  tail: Uint8Array,
  detect: (bytes: Uint8Array) => Promise<Encoding | undefined>,
): Promise<Encoding | undefined> {
  const encoding = await detect(head);
  if (encoding?.label !== "utf-8" || head.some((byte) => byte >= 0x80)) return encoding;
  // The tail may start inside a character; what follows an ASCII byte does not.
  return await detect(tail.subarray(Math.max(0, tail.findIndex((byte) => byte < 0x80)))) ?? encoding;
}

/** The bytes to add to a file, in its encoding and with its last line ending. Only its two ends are read. */
export async function encodeAppended(
  context: OperationContext,
  plan: Plan,
  file: AllowedPath,
  text: string,
  wishes: TextWishes = {},
): Promise<Uint8Array> {
  const size = sizeOf(plan, file);
  if (size === 0) return await encode(text, await newFileStyle(context, file, wishes));
  const head = plan.readPart(file, 0, Math.min(size, APPEND_SAMPLE));
  const tailStart = Math.max(0, size - size % 4 - APPEND_SAMPLE);
  const tail = plan.readPart(file, tailStart, size - tailStart);
  const hints = encodingHints(context, file, wishes.encoding);
  const partial = head.length < size;
  const encoding = await encodingFromEnds(head, tail, (bytes) => detectEncoding(bytes, hints, { partial }));
  if (!encoding) return await encode(text, { label: "utf-8", bom: false, ending: wishes.ending });

  assertSafeUnderGuess(encoding, text);
  const { decode } = await codecFor(encoding.label);
  const ending = wishes.ending ?? lastEndingOf(decode(tail)) ?? lastEndingOf(decode(head));
  return await encode(text, { label: encoding.label, bom: false, ending });
}
