import type { Text } from "../../files/open_file.ts";
import { type Layout, type Passage, readBackward, readForward } from "./line_ranges.ts";
import type { ReadRequest } from "./request.ts";

/** A passage, and what it leaves out of the request. */
export interface Excerpt extends Passage {
  /** The arguments that get the rest. */
  continuation?: Record<string, number | undefined>;
  /** The lines left out, if known. */
  hidden?: number;
  /** Known for a small file, and for a large one that was read past its end. */
  totalLines?: number;
}

/** The lines that `request` asks for. `totalLines` is given if the file is small enough to count. */
export function readExcerpt(text: Text, request: ReadRequest, room: number, totalLines?: number): Promise<Excerpt> {
  const layout = { room, maxLineLength: request.maxLineLength, numbered: request.numbered };
  return (request.fromEnd ? fromEnd : fromStart)(text, request, layout, totalLines);
}

async function fromStart(text: Text, request: ReadRequest, layout: Layout, totalLines?: number): Promise<Excerpt> {
  const { endLine } = request;
  const from = await locateStart(text, request, totalLines !== undefined);
  const inRange = endLine === undefined ? Infinity : endLine - from.firstLine! + 1;
  const passage = await readForward(text, from, Math.min(request.count, inRange), layout);
  if (passage.end >= text.lines.size || passage.lines >= inRange) {
    return { ...passage, totalLines: totalLines ?? from.totalLines };
  }
  const nextLine = from.firstLine && from.firstLine + passage.lines;
  const lastLine = Math.min(endLine ?? Infinity, totalLines ?? Infinity);
  return {
    ...passage,
    totalLines,
    hidden: totalLines && lastLine - nextLine! + 1,
    continuation: {
      start_line: nextLine,
      end_line: endLine,
      byte_offset: passage.split || nextLine === undefined ? passage.end : undefined,
      max_line_length: passage.split ? request.maxLineLength : undefined,
    },
  };
}

async function locateStart(
  { lines }: Text,
  { byteOffset, startLine, endLine, insistsOnNumbers }: ReadRequest,
  small: boolean,
): Promise<{ start: number; firstLine?: number; totalLines?: number }> {
  if (byteOffset === undefined) {
    const passed = await lines.forward(lines.start, (startLine ?? 1) - 1);
    const totalLines = passed.position >= lines.size ? passed.lines : undefined;
    return { start: passed.position, firstLine: startLine ?? 1, totalLines };
  }
  const start = Math.max(lines.start, Math.min(byteOffset - byteOffset % lines.width, lines.size));
  const counted = small || (startLine === undefined && (insistsOnNumbers || endLine !== undefined));
  return { start, firstLine: counted ? (await lines.forward(lines.start, Infinity, start)).lines + 1 : startLine };
}

/** When a tail does not fit, its last lines are the ones kept. */
async function fromEnd(text: Text, request: ReadRequest, layout: Layout, totalLines?: number): Promise<Excerpt> {
  const { lines } = text;
  const counted = request.endLine !== undefined || (request.insistsOnNumbers && totalLines === undefined);
  const { position: end, lines: lastLine } = counted
    ? await lines.forward(lines.start, request.endLine ?? Infinity)
    : { position: lines.size, lines: totalLines };
  const passage = await readBackward(text, { end, lastLine }, request.count, layout);
  const missed = await lines.backward(passage.start, request.count - passage.lines);
  if (missed.lines === 0) return { ...passage, totalLines };
  const startLine = passage.firstLine && passage.firstLine - missed.lines;
  if (passage.lines === 0) {
    return await fromStart(text, { ...request, startLine, byteOffset: missed.position }, layout, totalLines);
  }
  const continuation = startLine
    ? { start_line: startLine, end_line: startLine + missed.lines - 1 }
    : { byte_offset: missed.position, max_lines: missed.lines };
  return { ...passage, totalLines, hidden: missed.lines, continuation };
}
