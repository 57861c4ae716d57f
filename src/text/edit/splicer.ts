import { ToolError } from "../../base/errors.ts";
import { LIMITS } from "../../base/limits.ts";
import { ByteWriter } from "../byte_writer.ts";
import { type Codec, REPLACEMENT } from "../encoding/codec.ts";
import { assertSafeUnderGuess, type Encoding } from "../encoding/encodings.ts";
import type { LineEnding } from "../line_endings.ts";
import { lineEnd } from "../positions.ts";
import { keptLines } from "./kept_lines.ts";

/** Put `text` in place of the view from `start` up to `end`. */
export interface Edit {
  start: number;
  end: number;
  text: string;
}

interface Source {
  readonly bytes: Uint8Array;
  readonly encoding: Encoding;
  readonly codec: Codec;
  readonly text: string;
  /** Undefined if `text` is just as it was decoded. */
  readonly ending: LineEnding | "mixed" | undefined;
}

const ROOM_TO_GROW = 4096;

/** The parts of an edit that are left when the lines that it keeps are taken out. */
function* changedParts(edit: Edit, replaced: string): Generator<Edit> {
  const [before, after] = [replaced.split("\n"), edit.text.split("\n")];
  const startsOf = (lines: string[], next: number): number[] =>
    lines.map((line) => (next += line.length + 1) - line.length - 1);
  const [oldStarts, newStarts] = [startsOf(before, edit.start), startsOf(after, 0)];
  let [start, from] = [edit.start, 0];
  for (const [old, now] of keptLines(before, after)) {
    yield { start, end: oldStarts[old], text: edit.text.slice(from, newStarts[now]) };
    const length = before[old].length + (old < before.length - 1 && now < after.length - 1 ? 1 : 0);
    [start, from] = [oldStarts[old] + length, newStarts[now] + length];
  }
  yield { start, end: edit.end, text: edit.text.slice(from) };
}

/** Applies edits of a view to the bytes behind it, once. Every position only moves forward, which keeps it linear. */
export class Splicer {
  readonly #output: ByteWriter;
  readonly #locate: (offset: number) => number;
  /** Characters whose bytes in the file may not be those that encoding them again would give. */
  readonly #fragile: RegExp;
  #copiedBytes = 0;
  #lastEnd = 0;
  #crlfsPassed = 0;
  #nextCrlf: number;
  #currentLine = { lineEnd: -1, ending: "\n" as LineEnding };
  #lastEncoded: { text: string; bytes: Uint8Array } | undefined;

  constructor(private readonly source: Source, private readonly decoded: string) {
    const { bytes, codec, encoding } = source;
    this.#output = new ByteWriter(bytes.length + ROOM_TO_GROW);
    this.#locate = codec.locator(bytes.subarray(encoding.bomLength), decoded);
    this.#nextCrlf = source.ending ? decoded.indexOf("\r\n") : -1;
    const characters = encoding.label.startsWith("utf-") ? REPLACEMENT : "\\P{ASCII}";
    this.#fragile = new RegExp(source.ending === "mixed" ? `[\\n${characters}]` : characters, "gu");
  }

  splice(edits: Iterable<Edit>): Uint8Array {
    for (const edit of edits) this.#apply(edit);
    this.#output.write(this.source.bytes.subarray(this.#copiedBytes));
    return this.#output.bytes;
  }

  #apply(edit: Edit): void {
    this.#check(edit);
    const replaced = this.source.text.slice(edit.start, edit.end);
    assertSafeUnderGuess(this.source.encoding, edit.text, replaced);
    const needsAligning = replaced.search(this.#fragile) >= 0 || this.source.ending === "mixed";
    const spansLines = replaced.includes("\n") || edit.text.includes("\n");
    for (const part of needsAligning && spansLines ? changedParts(edit, replaced) : [edit]) {
      if (part.start < part.end || part.text) this.#replace(part, Math.max(edit.start, part.end - 1));
    }
    if (this.#output.length > LIMITS.editResult.value) {
      throw new ToolError(
        "TOO_LARGE",
        `The edited file would be over ${LIMITS.editResult.text}.`,
        "Replace less, or with shorter text.",
      );
    }
  }

  #check({ start, end }: Edit): void {
    const { text } = this.source;
    if (start < this.#lastEnd || end < start || end > text.length) throw new RangeError("Edits are out of order.");
    this.#lastEnd = end;
    if ((text.charCodeAt(start) & 0xfc00) === 0xdc00 || (text.charCodeAt(end) & 0xfc00) === 0xdc00) {
      throw new ToolError("ENCODING", "The edit would cut a character in half.", "Match the whole character.");
    }
  }

  /** New lines end as the line at `lineAt` does. A fragile character reuses the bytes of the one that it replaces. */
  #replace({ start, end, text }: Edit, lineAt: number): void {
    const { bytes } = this.source;
    this.#output.write(bytes.subarray(this.#copiedBytes, this.#byteAt(start)));
    const originals = this.#fragileBytes(start, end);
    const ending = text.includes("\n") ? this.#endingAt(lineAt) : "\n";
    let written = 0;
    for (const { 0: character, index } of originals ? text.matchAll(this.#fragile) : []) {
      const original = originals!.get(character)?.pop();
      if (!original) continue;
      this.#encode(text.slice(written, index), ending);
      this.#output.write(original);
      written = index + character.length;
    }
    this.#encode(text.slice(written), ending);
    this.#copiedBytes = this.#byteAt(end);
  }

  /** The bytes of each fragile character in a span, last first. */
  #fragileBytes(start: number, end: number): Map<string, Uint8Array[]> | undefined {
    const span = this.source.text.slice(start, end);
    if (span.search(this.#fragile) < 0) return undefined;
    const found = new Map<string, Uint8Array[]>();
    for (const { 0: character, index } of span.matchAll(this.#fragile)) {
      if (!found.has(character)) found.set(character, []);
      const from = this.#byteAt(start + index);
      found.get(character)!.push(this.source.bytes.subarray(from, this.#byteAt(start + index + character.length)));
    }
    for (const list of found.values()) list.reverse();
    return found;
  }

  #encode(view: string, ending: LineEnding): void {
    if (!view) return;
    const text = ending === "\n" ? view : view.replace(/\n/g, ending);
    if (this.#lastEncoded?.text !== text) this.#lastEncoded = { text, bytes: this.source.codec.encode(text) };
    this.#output.write(this.#lastEncoded.bytes);
  }

  #byteAt(offset: number): number {
    while (this.#nextCrlf >= 0 && this.#nextCrlf - this.#crlfsPassed < offset) {
      this.#crlfsPassed++;
      this.#nextCrlf = this.decoded.indexOf("\r\n", this.#nextCrlf + 2);
    }
    return this.source.encoding.bomLength + this.#locate(offset + this.#crlfsPassed);
  }

  /** The ending of the line at `offset`, at most one character behind the last one given to `#byteAt`. */
  #endingAt(offset: number): LineEnding {
    if (this.source.ending !== "mixed") return this.source.ending ?? "\n";
    if (offset > this.#currentLine.lineEnd) {
      const { decoded } = this;
      // Behind a CRLF that was just passed, this lands on its LF: still the same line.
      const ahead = decoded.indexOf("\n", offset + this.#crlfsPassed);
      const newline = ahead >= 0 ? ahead : decoded.lastIndexOf("\n");
      const ending = decoded[newline - 1] === "\r" ? "\r\n" : "\n";
      this.#currentLine = { lineEnd: lineEnd(this.source.text, offset), ending };
    }
    return this.#currentLine.ending;
  }
}
