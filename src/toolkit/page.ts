// The result budget: how much fits in a result, and how a list is cut into pages.
import { Buffer } from "node:buffer";
import type { Settings } from "../base/settings.ts";
import { jsonSize } from "../text/clip.ts";
import type { PagingFields } from "./output.ts";

/** Kept free in every result, for `status`, the paging fields and their notice, and a few counts and labels. */
const RESERVED_BYTES = 256;

/** Ends a text that was cut with no way to ask for the rest. */
export const CUT_NOTICE = "\n[truncated at --max-response-size; ask for less]";

/** The bytes that a result has for its content. `frame` is all else that it holds, such as a path and notes. */
export function resultBudget({ maxResponseSize }: Pick<Settings, "maxResponseSize">, frame?: unknown): number {
  return maxResponseSize - RESERVED_BYTES - jsonSize(frame);
}

export interface PageRequest<Item, Row> {
  /** The candidates, from `offset` on. They are taken one by one, so a generator pays only for the page. */
  items: Iterable<Item>;
  /** The length of the whole list, the items before `offset` included. */
  total: number;
  offset?: number;
  /** `settings.maxListItems` if absent. */
  maxItems?: number;
  /** The item in the text form, without a final line end. */
  line(item: Item): string;
  /** The item in the structured form. The item itself if absent. */
  record?(item: Item): Row;
  /** All else that the result holds, such as a heading and other fields. Only its size counts. */
  frame?: unknown;
}

export interface Page<Row = unknown> {
  lines: string[];
  records: Row[];
  /** To spread into the structured form. */
  fields: { truncated: boolean; hidden_count?: number; continuation?: { next_offset: number } };
  /** The same facts for the text form, as lines: none if the list ends on this page. */
  notice: string[];
}

/** Takes items while both forms of a result fit. The first is always taken, so that paging moves on. */
export function fitPage<Item, Row = Item>(request: PageRequest<Item, Row>, settings: Settings): Page<Row> {
  const { items, total, offset = 0, maxItems = settings.maxListItems, frame } = request;
  const room = resultBudget(settings, frame);
  const lines: string[] = [];
  const records: Row[] = [];
  let textBytes = 0;
  let dataBytes = 0;
  for (const item of items) {
    const line = request.line(item);
    const record = request.record ? request.record(item) : item as unknown as Row;
    textBytes += Buffer.byteLength(line) + 1;
    if (settings.output === "both") dataBytes += jsonSize(record) + 1;
    if (lines.length > 0 && Math.max(textBytes, dataBytes) > room) break;
    lines.push(line);
    records.push(record);
    if (lines.length >= maxItems) break;
  }
  const next = offset + lines.length;
  if (next >= total) return { lines, records, fields: { truncated: false }, notice: [] };
  const fields = { truncated: true, hidden_count: total - next, continuation: { next_offset: next } };
  return { lines, records, fields, notice: pageNotice(fields) };
}

/** The text form of a page's `fields`: one line, or none if the list ends on this page. */
export function pageNotice({ hidden_count, continuation }: PagingFields): string[] {
  if (!continuation || !("next_offset" in continuation)) return [];
  return [`[truncated: ${hidden_count} more; continue with offset=${continuation.next_offset}]`];
}
