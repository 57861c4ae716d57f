import { Buffer } from "node:buffer";
import { defineTask, totalLength } from "../../threads/task.ts";
import { latin1 } from "../encoding/latin1.ts";
import { hasBinaryNul, isPdf } from "../encoding/sniff.ts";
import { alignTexts, type LineChange, LineCursor } from "./align.ts";

type Versions = [base: Uint8Array, wanted: Uint8Array, current: Uint8Array];

export const mergeVersions = defineTask({
  name: "merge_versions",
  hint: "Take back the later changes to this file first, so that nothing needs merging.",
  size: (versions: Versions) => totalLength(versions),
  run: (versions) => mergeLines(...versions),
});

/**
 * Carries the change from `base` to `wanted` over to `current`, which also grew out of `base`. It works on the bytes
 * of whole lines, so no encoding is needed. Undefined if both changed the same lines, or if the bytes are not text.
 */
export function mergeLines(base: Uint8Array, wanted: Uint8Array, current: Uint8Array): Uint8Array | undefined {
  if ([base, wanted, current].some(isBinary)) return undefined;
  const [baseText, ...sides] = [base, wanted, current].map(latin1);
  const changes = sides
    .flatMap((side) => {
      const cursor = new LineCursor(side);
      const withText = (change: LineChange): LineChange & { text: string } => ({
        ...change,
        text: cursor.slice(change.newStart, change.newEnd),
      });
      return alignTexts(baseText, side).changes.map(withText);
    })
    .sort((a, b) => a.oldStart - b.oldStart)
    // What both sides did alike is done once.
    .filter(({ oldStart, oldEnd, text }, index, all) => {
      const earlier = all[index - 1];
      return earlier?.oldStart !== oldStart || earlier.oldEnd !== oldEnd || earlier.text !== text;
    });
  const baseLines = new LineCursor(baseText);
  let merged = "";
  let at = 0;
  for (const [index, change] of changes.entries()) {
    if (index > 0 && collide(changes[index - 1], change)) return undefined;
    merged += baseLines.slice(at, change.oldStart) + change.text;
    at = change.oldEnd;
    const joinsNextLine = change.text !== "" && !change.text.endsWith("\n");
    if (joinsNextLine && index + 1 < changes.length) return undefined;
  }
  return Buffer.from(merged + baseText.slice(baseLines.offsetOf(at)), "latin1");
}

/** Changes that start at one place collide too, since nothing says which comes first. */
function collide(earlier: LineChange, later: LineChange): boolean {
  return later.oldStart < earlier.oldEnd || later.oldStart === earlier.oldStart;
}

function isBinary(bytes: Uint8Array): boolean {
  const isUtf16 = (bytes[0] === 0xff && bytes[1] === 0xfe) || (bytes[0] === 0xfe && bytes[1] === 0xff);
  return isPdf(bytes) || (!isUtf16 && hasBinaryNul(bytes));
}
