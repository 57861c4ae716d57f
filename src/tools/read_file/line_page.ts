import { type LineFormat, type LineRange, readBackward, readForward } from "../../files/line_ranges.ts";
import type { Text } from "../../files/open_file.ts";
import type { ReadRequest } from "./request.ts";

/** A range, and what it leaves out of the request. */
export interface LinePage extends LineRange {
  /** The arguments that get the rest. */
  continuation?: Record<string, number | undefined>;
  /** The lines left out, if known. */
  hidden?: number;
  /** Known for a small file, and for a large one that was read past its end. */
  totalLines?: number;
}

/** The lines that `request` asks for. `totalLines` is given if the file is small enough to count. */
export function readPage(text: Text, request: ReadRequest, budget: number, totalLines?: number): Promise<LinePage> {
  const format = { budget, maxLineLength: request.maxLineLength, numbered: request.numbered };
  return (request.fromEnd ? fromEnd : fromStart)(text, request, format, totalLines);
}

async function fromStart(text: Text, request: ReadRequest, format: LineFormat, totalLines?: number): Promise<LinePage> {
  const { endLine } = request;
  const from = await locateStart(text, request, totalLines !== undefined);
  const inRange = endLine === undefined ? Infinity : endLine - from.firstLine! + 1;
  const range = await readForward(text, from, Math.min(request.count, inRange), format);
  if (range.end >= text.lines.size || range.lines >= inRange) {
    return { ...range, totalLines: totalLines ?? from.totalLines };
  }
  const nextLine = from.firstLine && from.firstLine + range.lines;
  const lastLine = Math.min(endLine ?? Infinity, totalLines ?? Infinity);
  return {
    ...range,
    totalLines,
    hidden: totalLines && lastLine - nextLine! + 1,
    continuation: {
      start_line: nextLine,
      end_line: endLine,
      byte_offset: range.split || nextLine === undefined ? range.end : undefined,
      max_line_length: range.split ? request.maxLineLength : undefined,
    },
  };
}

async function locateStart(
  { lines }: Text,
  { byteOffset, startLine, endLine, needsNumbers }: ReadRequest,
  small: boolean,
): Promise<{ start: number; firstLine?: number; totalLines?: number }> {
  if (byteOffset === undefined) {
    const passed = await lines.forward(lines.start, (startLine ?? 1) - 1);
    const totalLines = passed.position >= lines.size ? passed.lines : undefined;
    return { start: passed.position, firstLine: startLine ?? 1, totalLines };
  }
  const start = Math.max(lines.start, Math.min(byteOffset - byteOffset % lines.width, lines.size));
  const counted = small || (startLine === undefined && (needsNumbers || endLine !== undefined));
  return { start, firstLine: counted ? (await lines.forward(lines.start, Infinity, start)).lines + 1 : startLine };
}

/** When a tail does not fit, its last lines are the ones kept. */
async function fromEnd(text: Text, request: ReadRequest, format: LineFormat, totalLines?: number): Promise<LinePage> {
  const { lines } = text;
  const counted = request.endLine !== undefined || (request.needsNumbers && totalLines === undefined);
  const { position: end, lines: lastLine } = counted
    ? await lines.forward(lines.start, request.endLine ?? Infinity)
    : { position: lines.size, lines: totalLines };
  const range = await readBackward(text, { end, lastLine }, request.count, format);
  const missed = await lines.backward(range.start, request.count - range.lines);
  if (missed.lines === 0) return { ...range, totalLines };
  const startLine = range.firstLine && range.firstLine - missed.lines;
  if (range.lines === 0) {
    return await fromStart(text, { ...request, startLine, byteOffset: missed.position }, format, totalLines);
  }
  const from = missed.position <= lines.start ? 1 : startLine;
  const continuation = from
    ? { start_line: from, end_line: from + missed.lines - 1 }
    : { byte_offset: missed.position, max_lines: missed.lines };
  return { ...range, totalLines, hidden: missed.lines, continuation };
}
