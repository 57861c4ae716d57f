// The built-in scanner, which defines what a content search finds.
import { LIMITS } from "../../base/limits.ts";
import { BLOCK_BYTES, type ByteSource, type LineReader } from "../../files/line_reader.ts";
import type { Range } from "../../text/matcher.ts";
import type { LineMatcher } from "./line_matcher.ts";

const WINDOW_BYTES = 4 * BLOCK_BYTES;
/** A match that starts in one window and is no longer than this is seen as it would be in the whole line. */
export const WINDOW_MARGIN = 4096;
/** Two margins of the widest characters. */
const OVERLAP_BYTES = 2 * WINDOW_MARGIN * 4;

export interface ScannedText {
  source: ByteSource;
  lines: LineReader;
  terminator: "\n" | "\r";
  /** Decodes `bytes`, which were read at `start`. */
  decode(bytes: Uint8Array, start: number): Promise<string>;
}

/** Lines that follow one another, without their endings. Of a huge line, the window with the hit or else the first. */
export interface LineBlock {
  /** Counted from 1. */
  firstLine: number;
  lines: string[];
  /** By index in `lines`, in order. */
  hits: Map<number, Range>;
  /** In a document: the page, cell or slide of each hit, by the same index. */
  places?: Map<number, string>;
  /** Its one line is too long to hold, and has no hit, but may have a match that no window took in. */
  mayMissMatch?: boolean;
}

/** Every line of a file, in bounded memory. Inside a huge line come empty blocks, so that a caller can stop. */
export async function* scan(text: ScannedText, matcher: LineMatcher): AsyncGenerator<LineBlock> {
  for (let start = text.lines.start, firstLine = 1; start < text.lines.size;) {
    const end = await endOfBlock(text.lines, start);
    if (end === start) {
      start = yield* scanHugeLine(text, matcher, start, firstLine++);
      continue;
    }
    const decoded = await text.decode(text.source.read(start, end - start), start);
    const lines = decoded.split(text.terminator === "\n" && decoded.includes("\r") ? /\r?\n/ : text.terminator);
    if (lines.at(-1) === "") lines.pop();
    const edges = { startsText: firstLine === 1, endsText: !decoded.endsWith(text.terminator) };
    const hits = matcher.query.mayBeIn(decoded) ? await matcher.hitsIn(lines, 0, edges) : new Map();
    yield { firstLine, lines, hits };
    firstLine += lines.length;
    start = end;
  }
}

/** The end of about a block of whole lines. It is `start` itself if the line there is huge. */
async function endOfBlock(lines: LineReader, start: number): Promise<number> {
  const least = start + BLOCK_BYTES;
  if (least >= lines.size) return lines.size;
  const reached = await lines.forward(least, 1, least + LIMITS.searchedLine.value);
  if (reached.lines === 1 || reached.position >= lines.size) return reached.position;
  return (await lines.backward(least + lines.width, 1)).position;
}

/** Returns where the next line starts. */
async function* scanHugeLine(
  text: ScannedText,
  matcher: LineMatcher,
  lineStart: number,
  firstLine: number,
): AsyncGenerator<LineBlock, number> {
  const anchorsAtEnd = /(?<!\\)\$/.test(matcher.query.matcher.regex.source);
  const found: LineBlock = { firstLine, lines: [], hits: new Map() };
  for (let position = lineStart;;) {
    const reached = await text.lines.forward(position, 1, position + WINDOW_BYTES);
    const isLast = reached.lines === 1 || reached.position >= text.lines.size;
    if (found.hits.size === 0) {
      const start = Math.max(lineStart, position - OVERLAP_BYTES);
      const decoded = await text.decode(text.source.read(start, reached.position - start), start);
      const window = isLast ? decoded.slice(0, -2) + decoded.slice(-2).replace(/\r?\n$|\r$/, "") : decoded;
      // The edges of a window are not those of the line. What starts in a margin is another window's to find.
      const edges = { startsText: firstLine === 1, endsText: isLast && window === decoded };
      const hit = (await matcher.hitsIn([window], start === lineStart ? 0 : WINDOW_MARGIN, edges)).get(0);
      const counts = hit &&
        (isLast || (hit.start < window.length - WINDOW_MARGIN && !(anchorsAtEnd && hit.end === window.length)));
      if (counts) found.hits.set(0, hit);
      found.mayMissMatch = !counts && (found.mayMissMatch || matcher.query.mayBeIn(window));
      if (counts || start === lineStart) found.lines = [window];
    }
    yield isLast ? found : { firstLine, lines: [], hits: new Map() };
    if (isLast) return reached.position;
    position = reached.position;
  }
}
