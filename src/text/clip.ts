import { Buffer } from "node:buffer";

/** The longest start of `text` that has at most `max` UTF-16 units and splits no character. */
export function clipChars(text: string, max: number): string {
  if (text.length <= max) return text;
  const last = text.charCodeAt(max - 1);
  return text.slice(0, last >= 0xd800 && last <= 0xdbff ? max - 1 : Math.max(max, 0));
}

/** The longest start of `text` that is at most `max` bytes in UTF-8 and splits no character. */
export function clipBytes(text: string, max: number): string {
  if (text.length * 3 <= max) return text;
  return text.slice(0, new TextEncoder().encodeInto(text, new Uint8Array(Math.max(max, 0))).read);
}

/** Whether `value` takes at most `max` bytes on the wire. One that is far below that is not serialized to find out. */
export function fitsAsJson(value: unknown, max: number): boolean {
  return jsonSizeBound(value) <= max || jsonSize(value) <= max;
}

/** A cheap upper bound: an escaped UTF-16 unit takes six bytes, and a number at most 25. A list counts as infinite. */
function jsonSizeBound(value: unknown): number {
  if (typeof value === "string") return value.length * 6 + 2;
  if (typeof value !== "object" || value === null) return 25;
  if (value.constructor !== Object) return Infinity;
  return Object.entries(value).reduce((sum, [name, inner]) => sum + jsonSizeBound(name) + jsonSizeBound(inner) + 2, 2);
}

/** The bytes that `value` takes on the wire. */
export function jsonSize(value: unknown): number {
  return Buffer.byteLength(JSON.stringify(value) ?? "");
}
