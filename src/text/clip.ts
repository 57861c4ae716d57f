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

/** The bytes that `value` takes on the wire. */
export function jsonSize(value: unknown): number {
  return Buffer.byteLength(JSON.stringify(value) ?? "");
}
