import { Buffer } from "node:buffer";
import { hasBinaryNul } from "../encoding/sniff.ts";
import { diffLines, type LineChange, splitLines } from "./diff.ts";

/**
 * Carries the change from `base` to `wanted` over to `current`, which also grew out of `base`. It works on the bytes
 * of whole lines, so no encoding is needed. Undefined if both changed the same lines, or if the bytes are not text.
 */
export function mergeLines(base: Uint8Array, wanted: Uint8Array, current: Uint8Array): Uint8Array | undefined {
  if ([base, wanted, current].some(isBinary)) return undefined;
  const [baseLines, ...sides] = [base, wanted, current].map((bytes) =>
    splitLines(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString("latin1"))
  );
  const changes = sides
    .flatMap((lines) => diffLines(baseLines, lines).map((change) => ({ ...change, lines })))
    .map((change) => ({ ...change, text: change.lines.slice(change.newStart, change.newEnd).join("") }))
    .sort((a, b) => a.oldStart - b.oldStart)
    // What both sides did alike is done once.
    .filter(({ oldStart, oldEnd, text }, index, all) => {
      const earlier = all[index - 1];
      return earlier?.oldStart !== oldStart || earlier.oldEnd !== oldEnd || earlier.text !== text;
    });
  let merged = "";
  let at = 0;
  for (const [index, change] of changes.entries()) {
    if (index > 0 && collide(changes[index - 1], change)) return undefined;
    merged += baseLines.slice(at, change.oldStart).join("") + change.text;
    at = change.oldEnd;
    const joinsNextLine = change.newEnd > change.newStart && !change.lines[change.newEnd - 1].endsWith("\n");
    if (joinsNextLine && index + 1 < changes.length) return undefined;
  }
  return Buffer.from(merged + baseLines.slice(at).join(""), "latin1");
}

/** Changes that start at one place collide too, since nothing says which comes first. */
function collide(earlier: LineChange, later: LineChange): boolean {
  return later.oldStart < earlier.oldEnd || later.oldStart === earlier.oldStart;
}

function isBinary(bytes: Uint8Array): boolean {
  const isUtf16 = (bytes[0] === 0xff && bytes[1] === 0xfe) || (bytes[0] === 0xfe && bytes[1] === 0xff);
  return !isUtf16 && hasBinaryNul(bytes);
}
