// Reading several ranges or symbols of one file at once.
import { ToolError } from "../../base/errors.ts";
import { jsonSize } from "../../text/clip.ts";
import type { ReadRequest } from "./request.ts";

export interface LineSpan {
  startLine: number;
  endLine: number;
}

interface Fields {
  content?: string;
  start_line?: number;
  end_line?: number;
  total_lines?: number;
  size?: number;
  encoding?: string;
  truncated: boolean;
  continuation?: Record<string, string | number | undefined>;
  note?: string;
}

/** What a part's heading takes, at most. */
const HEADING_BYTES = 48;
/** A part waits for the next call rather than get less than this. */
const USEFUL_BYTES = 200;

/** `10-20`, `7`, or `90-` for the rest of the file. */
export function parseRange(range: string): LineSpan {
  const [, first, dash, last] = /^\s*L?(\d+)\s*(?:([-–:]|\.\.)\s*L?(\d*))?\s*$/.exec(range) ?? [];
  const span = { startLine: Number(first), endLine: dash ? Number(last || Infinity) : Number(first) };
  if (span.startLine >= 1 && span.endLine >= span.startLine) return span;
  const message = `${JSON.stringify(range.slice(0, 40))} is not a range of lines.`;
  throw new ToolError("VALIDATION", message, 'Write each like "10-20". Lines count from 1.');
}

/** In the file's order, each line once, and within the request's own range. */
function merged(spans: readonly LineSpan[], { startLine = 1, endLine = Infinity }: ReadRequest): LineSpan[] {
  const result: LineSpan[] = [];
  for (const span of spans.toSorted((a, b) => a.startLine - b.startLine)) {
    const part = { startLine: Math.max(span.startLine, startLine), endLine: Math.min(span.endLine, endLine) };
    const last = result.at(-1);
    if (part.startLine > part.endLine) continue;
    if (last && part.startLine <= last.endLine + 1) last.endLine = Math.max(last.endLine, part.endLine);
    else result.push(part);
  }
  return result;
}

/** Each part follows a heading with its lines. A continuation's `start_line` skips the parts that were shown. */
export async function readParts(
  spans: readonly LineSpan[],
  request: ReadRequest,
  budget: number,
  read: (request: ReadRequest, budget: number) => Promise<Fields>,
): Promise<Fields> {
  const result: Fields = { content: "", truncated: false };
  const notes = new Set<string | undefined>();
  let { count, byteOffset } = request;
  for (const span of merged(spans, request)) {
    if (result.content && (budget < USEFUL_BYTES || count <= 0)) {
      result.continuation = { start_line: span.startLine };
      break;
    }
    const part = await read(
      { ...request, ...span, count, byteOffset },
      Math.max(budget - HEADING_BYTES, HEADING_BYTES),
    );
    const { content = "", start_line: first, end_line: last, continuation } = part;
    const section = `==> lines ${first}-${last}\n${content}${/[\r\n]$/.test(content) ? "" : "\n"}`;
    if (content) result.content += section;
    budget -= jsonSize(section) + jsonSize(part.note ?? "");
    count -= last! - first! + 1;
    byteOffset = undefined;
    notes.add(content ? part.note : `Line ${span.startLine} is past the end of the file.`);
    Object.assign(result, { total_lines: part.total_lines, encoding: part.encoding, size: part.size });
    result.truncated ||= part.truncated;
    if (continuation) result.continuation = { ...continuation, end_line: request.endLine };
    if (continuation || !content) break;
  }
  const note = [...notes].filter(Boolean).join(" ") || undefined;
  return { ...result, truncated: result.truncated || result.continuation !== undefined, note };
}
