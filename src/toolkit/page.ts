import { Buffer } from "node:buffer";
import type { Settings } from "../base/settings.ts";
import { jsonSize } from "../text/clip.ts";

/** Room for `status`, the paging fields and the notice. */
const PAGING_BYTES = 160;

export interface PageRequest<Item> {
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
  record?(item: Item): unknown;
  /** All else that the result holds, such as a heading and other fields. Only its size counts. */
  frame?: unknown;
}

export interface Page {
  lines: string[];
  records: unknown[];
  /** To spread into the structured form. */
  fields: { truncated: boolean; hidden_count?: number; continuation?: { next_offset: number } };
  /** The same facts for the text form, as lines: none if the list ends on this page. */
  notice: string[];
}

/** Takes items while both forms of a result fit. The first is always taken, so that paging moves on. */
export function fitPage<Item>(request: PageRequest<Item>, settings: Settings): Page {
  const { items, total, offset = 0, maxItems = settings.maxListItems, frame = "" } = request;
  const room = settings.maxResponseSize - PAGING_BYTES - jsonSize(frame);
  const lines: string[] = [];
  const records: unknown[] = [];
  let textBytes = 0;
  let dataBytes = 0;
  for (const item of items) {
    const line = request.line(item);
    const record = request.record ? request.record(item) : item;
    textBytes += Buffer.byteLength(line) + 1;
    if (settings.output === "both") dataBytes += jsonSize(record) + 1;
    if (lines.length > 0 && Math.max(textBytes, dataBytes) > room) break;
    lines.push(line);
    records.push(record);
    if (lines.length >= maxItems) break;
  }
  const next = offset + lines.length;
  if (next >= total) return { lines, records, fields: { truncated: false }, notice: [] };
  return {
    lines,
    records,
    fields: { truncated: true, hidden_count: total - next, continuation: { next_offset: next } },
    notice: [`[truncated: ${total - next} more; continue with offset=${next}]`],
  };
}
