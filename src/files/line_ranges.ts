import { fitsAsJson, jsonSize } from "../text/clip.ts";
import type { Text } from "./open_file.ts";

/** No encoding needs more for one character. */
const WIDEST_CHARACTER = 4;

export interface LineFormat {
  /** The bytes that the range may take as a JSON string, which is never fewer than it takes as text. */
  budget: number;
  /** In characters; 0 for no limit. */
  maxLineLength: number;
  /** Numbers the lines, where their numbers are known. */
  numbered: boolean;
}

/** A run of lines, ready to show. */
export interface LineRange {
  content: string;
  /** The byte offsets of what it covers. */
  start: number;
  end: number;
  /** The number of its first line, if known. */
  firstLine?: number;
  /** The lines that end in it. */
  lines: number;
  /** It stops inside a line that is longer than the whole budget. */
  split: boolean;
  /** Which of its lines, from 0, were clipped to `maxLineLength`. */
  clipped: number[];
}

interface Line {
  /** The start of the line as it is in the file, as text and as bytes. */
  text: string;
  bytes: Uint8Array;
  /** The characters of `text` to show. */
  kept: string;
  /** What stands for the rest of a clipped line. */
  marker: string;
  /** Meaningless for a line that cannot fit. */
  end: number;
}

/** Up to `count` lines from the byte `start`, as many as fit. It always holds some of the first. */
export async function readForward(
  text: Text,
  from: { start: number; firstLine?: number },
  count: number,
  format: LineFormat,
): Promise<LineRange> {
  const run = await text.lines.forward(from.start, count, from.start + format.budget);
  const content = await decodeAtOnce(text, from.start, run.position, format);
  if (content) return { ...from, content, end: run.position, lines: run.lines, split: false, clipped: [] };

  const range: LineRange = { ...from, content: "", end: from.start, lines: 0, split: false, clipped: [] };
  for (let budget = format.budget; range.lines < count && range.end < text.lines.size;) {
    const line = await lineAt(text, range.end, format);
    const number = numberPrefix(from.firstLine, range.lines, format);
    const shown = number + line.kept + line.marker;
    budget -= escapedSize(shown);
    if (budget < 0 && range.lines > 0) break;
    const piece = budget < 0 ? fittingStart(line.kept, format.budget - escapedSize(number)) : undefined;
    if (piece !== undefined && piece !== line.text) {
      const end = from.start + text.codec.locator(line.bytes, line.text)(piece.length);
      return { ...range, content: number + piece, end, split: true };
    }
    if (line.marker) range.clipped.push(range.lines);
    range.content += shown;
    range.end = line.end;
    range.lines++;
  }
  return range;
}

/** Up to `count` lines that end at the byte `end`, as many as fit. It is empty if the last does not fit by itself. */
export async function readBackward(
  text: Text,
  to: { end: number; lastLine?: number },
  count: number,
  format: LineFormat,
): Promise<LineRange> {
  const shown: string[] = [];
  const clipped: number[] = [];
  let start = to.end;
  for (let budget = format.budget; shown.length < count && start > text.lines.start;) {
    const { position } = await text.lines.backward(start, 1);
    const line = await lineAt(text, position, format, start);
    const row = numberPrefix(to.lastLine, -shown.length, format) + line.kept + line.marker;
    budget -= escapedSize(row);
    if (budget < 0) break;
    if (line.marker) clipped.push(shown.length);
    shown.push(row);
    start = position;
  }
  const lines = shown.length;
  return {
    content: shown.reverse().join(""),
    start,
    end: to.end,
    firstLine: to.lastLine === undefined ? undefined : to.lastLine - lines + 1,
    lines,
    split: false,
    clipped: clipped.map((back) => lines - 1 - back).reverse(),
  };
}

/**
 * The lines from `start` to `end`, if they all fit and none needs a number or clipping. That is the usual case, and
 * far cheaper than line by line. Only UTF-8 is sure to decode the same either way.
 */
async function decodeAtOnce(text: Text, start: number, end: number, format: LineFormat): Promise<string | undefined> {
  if (format.numbered || text.encoding.label !== "utf-8" || end - start >= format.budget) return undefined;
  const content = text.codec.decode(await text.lines.bytes(start, end));
  const longest = format.maxLineLength || Infinity;
  // Each step jumps to the last line end within reach, so only a line that is too long can stop it.
  for (let lineStart = 0; content.length - lineStart > longest;) {
    const next = content.lastIndexOf(text.terminator, lineStart + longest) + 1;
    if (next <= lineStart) return undefined;
    lineStart = next;
  }
  return fitsAsJson(content, format.budget) ? content : undefined;
}

/** Decodes a little more of a line than could ever be shown, however long it is. */
async function lineAt(
  { lines, codec, terminator }: Text,
  start: number,
  { budget, maxLineLength }: LineFormat,
  knownEnd?: number,
): Promise<Line> {
  const most = (Math.min(maxLineLength || budget, budget) + 4) * WIDEST_CHARACTER;
  const reached = await lines.forward(start, 1, start + most);
  const bytes = await lines.bytes(start, reached.position);
  const text = codec.decode(bytes);
  const kept = maxLineLength ? firstCharacters(text, maxLineLength) : text;
  const lineEnd = terminator === "\r" ? /\r$/ : /\r?\n$/;
  if (text.slice(kept.length).replace(lineEnd, "") === "") {
    return { text, bytes, kept: text, marker: "", end: reached.position };
  }
  const end = knownEnd ?? (reached.lines === 1 ? reached : await lines.forward(reached.position, 1)).position;
  const ending = lineEnd.exec(codec.decode(await lines.bytes(end - 2 * lines.width, end)))?.[0] ?? "";
  const left = end - ending.length * lines.width - start - codec.locator(bytes, text)(kept.length);
  return { text, bytes, kept, marker: `… [+${left} bytes clipped]${ending}`, end };
}

function numberPrefix(base: number | undefined, step: number, { numbered }: LineFormat): string {
  return numbered && base !== undefined ? `${String(base + step).padStart(6)}→` : "";
}

function escapedSize(text: string): number {
  return jsonSize(text) - 2;
}

function firstCharacters(text: string, count: number): string {
  if (text.length <= count) return text;
  let end = 0;
  for (let taken = 0; taken < count && end < text.length; taken++) end += text.codePointAt(end)! > 0xffff ? 2 : 1;
  return text.slice(0, end);
}

/** The longest start of `text` that fits, or else its first character. */
function fittingStart(text: string, budget: number): string {
  let [fits, tooMany] = [1, Math.min(text.length, budget) + 1];
  while (tooMany - fits > 1) {
    const middle = (fits + tooMany) >>> 1;
    if (escapedSize(firstCharacters(text, middle)) <= budget) fits = middle;
    else tooMany = middle;
  }
  return firstCharacters(text, fits);
}
