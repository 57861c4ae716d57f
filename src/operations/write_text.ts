// The one way that a tool puts content in a file. Text is encoded to suit the file.
import { Buffer, isAscii } from "node:buffer";
import type { AllowedPath } from "../disk/allowed_path.ts";
import { type ConventionsContext, conventionsFor } from "../files/conventions.ts";
import { FileDecoder } from "../files/decoder.ts";
import type { Plan } from "../journal/plan/plan.ts";
import type { Seen } from "../journal/seen.ts";
import { assertSafeUnderGuess, bomOf, canonicalEncoding, codecFor, knownEncoding } from "../text/encoding/encodings.ts";
import { endingOf, lastEndingOf, type LineEnding, withEnding } from "../text/line_endings.ts";
import { guardBinaryTarget } from "./guards/binary_target.ts";
import { guardNewText, guardUnshownLines } from "./guards/new_text.ts";

/** The bytes read at each end of a file before an append. It is a multiple of every encoding's unit. */
const APPEND_SAMPLE = 64 * 1024;
/** How much of an unfinished last line the diff of an append shows. */
const JOINED_LINE_SHOWN = 80;

export interface WriteOptions {
  /** The default is `overwrite`. `edit` also replaces the bytes, but with ones that were made from the old. */
  how?: "overwrite" | "append" | "edit";
  /** Overrides the encoding that the file or the project has. */
  encoding?: string;
  /** Overrides the line ending likewise. */
  ending?: LineEnding;
  /** The permission bits of a new file. */
  mode?: number;
  /** Appended text starts a line of its own, even if the file's last line is unfinished. */
  asLines?: boolean;
  /** Given when the client itself wrote the text. An overwrite then warns if it drops lines that the client never saw. */
  seen?: Seen;
}

interface TextWrite {
  context: ConventionsContext;
  plan: Plan;
  file: AllowedPath;
  text: string;
  options: WriteOptions;
}

/** How text becomes bytes. */
interface Style {
  label: string;
  bom: boolean;
  /** Undefined leaves the text's own. */
  ending?: LineEnding;
  /** The text that the file holds. For an append, only its end. */
  oldText?: string;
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
  const bytes = typeof content === "string"
    ? await guardedBytes({ context, plan, file, text: content, options })
    : content;
  if (how === "append") plan.append(file, bytes);
  else plan.write(file, bytes, { whole: how === "overwrite", mode });
  return bytes.length;
}

async function guardedBytes(write: TextWrite): Promise<Uint8Array> {
  const { context, plan, file, text, options: { how, seen, asLines } } = write;
  await guardBinaryTarget(context, plan, file, text);
  const style = await styleFor(write);
  const { oldText = "" } = style;
  const appends = how === "append" && plan.kind(file) !== undefined;
  const change = { added: text, removed: appends ? "" : oldText, original: () => oldText };
  guardNewText(plan, file, change);
  if (!appends) {
    if (seen) guardUnshownLines(plan, file, seen, change);
    plan.advice.noteSentWhole(file.real);
    return await encode(text, style);
  }
  const unfinished = oldText.slice(-JOINED_LINE_SHOWN).split(/^\ufeff|[\r\n]/).at(-1)!.toWellFormed();
  if (unfinished === "" || text === "") return await encode(text, style);
  if (asLines) return await encode(`\n${text}`, style);
  if (/^[^\r\n]/.test(text)) {
    plan.advice.noteJoinedLine(file.real, unfinished);
    const message =
      `The last line of ${file.shown} had no line end, so the text joins it. content_lines starts a new line.`;
    plan.advice.add({ kind: "note", message });
  }
  return await encode(text, style);
}

async function encode(text: string, { label, bom, ending }: Style): Promise<Uint8Array> {
  const body = bom ? text.replace(/^\ufeff/, "") : text;
  const bytes = (await codecFor(label)).encode(ending ? withEnding(body, ending) : body);
  return bom ? Buffer.concat([bomOf(label), bytes]) : bytes;
}

/** UTF-8 gets a BOM only if its name asks for one. UTF-16 and UTF-32 always do, since few programs read them without. */
function wantsBom(name: string, label: string): boolean {
  return label === "utf-8" ? /(bom|sig)$/i.test(name) : bomOf(label).length > 0;
}

function styleFor(write: TextWrite): Promise<Style> {
  const { plan, file, options } = write;
  if (plan.kind(file) !== "file" || plan.size(file) === 0) return newFileStyle(write);
  return options.how === "append" ? appendStyle(write) : overwriteStyle(write);
}

/** A new file follows the project's conventions. */
async function newFileStyle({ context, file, options }: TextWrite): Promise<Style> {
  const { charset, ending } = conventionsFor(context, file);
  const name = options.encoding || (charset && await canonicalEncoding(charset) ? charset : "utf-8");
  const label = await knownEncoding(name);
  return { label, bom: wantsBom(name, label), ending: options.ending ?? ending };
}

/** A text file keeps its encoding, its BOM, and its line ending if it has just one. */
async function overwriteStyle(write: TextWrite): Promise<Style> {
  const { context, plan, file, text, options } = write;
  const old = await new FileDecoder(file, context).decode(plan.read(file));
  if (!old) return await newFileStyle(write);
  const ending = options.ending ?? (endingOf(old.text) === "mixed" ? undefined : lastEndingOf(old.text));
  const kept = { label: old.encoding.label, bom: old.encoding.bomLength > 0, ending, oldText: old.text };
  if (!options.encoding) {
    assertSafeUnderGuess(old.encoding, text, old.text);
    return kept;
  }
  const label = await knownEncoding(options.encoding);
  const keepsBom = label === kept.label && !/(bom|sig)$/i.test(options.encoding);
  return keepsBom ? kept : { ...kept, label, bom: wantsBom(options.encoding, label) };
}

/** Added text takes the file's encoding and its last line ending. Only the file's two ends are read. */
async function appendStyle({ context, plan, file, text, options }: TextWrite): Promise<Style> {
  const size = plan.size(file);
  const head = plan.readPart(file, 0, APPEND_SAMPLE);
  const tail = plan.readPart(file, Math.max(0, size - size % 4 - APPEND_SAMPLE), size);
  const [decoder, partial] = [new FileDecoder(file, context, options.encoding), head.length < size];
  let format = await decoder.format(head, { partial });
  if (!format) return { label: "utf-8", bom: false, ending: options.ending };
  // A head of plain ASCII passes for UTF-8 whatever follows it, so the tail decides.
  if (format.encoding.label === "utf-8" && isAscii(head)) {
    // The tail may start inside a character. What follows an ASCII byte does not.
    const whole = tail.subarray(Math.max(0, tail.findIndex((byte) => byte < 0x80)));
    format = await decoder.format(whole, { partial }) ?? format;
  }
  const { encoding, codec } = format;
  assertSafeUnderGuess(encoding, text);
  const oldText = codec.decode(tail);
  const ending = options.ending ?? lastEndingOf(oldText) ?? lastEndingOf(codec.decode(head));
  return { label: encoding.label, bom: false, ending, oldText };
}
