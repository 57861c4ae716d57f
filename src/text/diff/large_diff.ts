// Compares large files a window at a time, so that neither is ever decoded or split whole.
import { Buffer } from "node:buffer";
import { ALIGNING_MS, alignLines, splitLines } from "./align.ts";
import { commonLength, diffTexts, type TextDiff } from "./diff.ts";

const LF = 10;
const WINDOW_BYTES = 256 * 1024;
const SHOWN_WINDOWS = 100;

function lineFeeds(bytes: Uint8Array): number {
  let count = 0;
  for (let at = 0; at < bytes.length; at++) if (bytes[at] === LF) count++;
  return count;
}

/** Counts lines, in an encoding whose line feed is one byte. */
export function countByteLines(bytes: Uint8Array): number {
  return lineFeeds(bytes) + (bytes.length > 0 && bytes.at(-1) !== LF ? 1 : 0);
}

/** How many bytes two arrays share, from the end that `part` measures from. */
function sharedLength(
  a: Uint8Array,
  b: Uint8Array,
  part: (bytes: Uint8Array, from: number, to: number) => Uint8Array,
): number {
  const same = (from: number, to: number): boolean => Buffer.compare(part(a, from, to), part(b, from, to)) === 0;
  return commonLength(Math.min(a.length, b.length), same);
}

/** How many lines at the start of two files are the same. */
export function sharedLines(a: Uint8Array, b: Uint8Array): number {
  return lineFeeds(a.subarray(0, sharedLength(a, b, fromStart)));
}

/** The length of the longer of the stretches that are left when the bytes shared at both ends are taken away. */
export function differingLength(a: Uint8Array, b: Uint8Array): number {
  const head = sharedLength(a, b, fromStart);
  return Math.max(a.length, b.length) - head - sharedLength(a.subarray(head), b.subarray(head), fromEnd);
}

function fromStart(bytes: Uint8Array, from: number, to: number): Uint8Array {
  return bytes.subarray(from, to);
}

function fromEnd(bytes: Uint8Array, from: number, to: number): Uint8Array {
  return bytes.subarray(bytes.length - to, bytes.length - from);
}

/** The offset after the `count`th line ending from `from`. */
function pastLines(bytes: Uint8Array, count: number, from = 0): number {
  for (let left = count; left > 0; left--) from = bytes.indexOf(LF, from) + 1 || bytes.length;
  return from;
}

/** The length of the equal lines at the start, less `context` of them. */
function skippable(a: Uint8Array, b: Uint8Array, context: number): number {
  let end = sharedLength(a, b, fromStart);
  for (let left = context + 1; left > 0 && end >= 0; left--) end = a.subarray(0, end).lastIndexOf(LF);
  return end + 1;
}

function* shifted(lines: Iterable<string>, oldAbove: number, newAbove: number): Iterable<string> {
  for (const line of lines) {
    yield line.replace(
      /^@@ -(\d+)(,\d+) \+(\d+)/,
      (_, old, size, now) => `@@ -${+old + oldAbove}${size} +${+now + newAbove}`,
    );
  }
}

/**
 * Like `diffTexts`, for encodings in which a line feed is one byte. The counts are those of a correct diff, which is
 * not the shortest if lines moved by more than a window. Only the first windows give hunks.
 */
export function diffLarge(
  before: Uint8Array,
  after: Uint8Array,
  { decode, context }: { decode(bytes: Uint8Array): string; context: number },
): TextDiff {
  const head = skippable(before, after, context);
  const sharedEnd = sharedLength(before.subarray(head), after.subarray(head), fromEnd);
  const tail = before.length - pastLines(before, 2 * context + 1, before.length - sharedEnd);
  let rests = [before, after].map((bytes) => bytes.subarray(0, bytes.length - tail));
  const deadline = performance.now() + ALIGNING_MS;
  const hunks: (() => Iterable<string>)[] = [];
  let [added, removed, oldAbove, newAbove] = [0, 0, 0, 0];
  let isCoarse = false;
  while (rests.some((rest) => rest.length > 0)) {
    const skipped = skippable(rests[0], rests[1], context);
    const equalLines = lineFeeds(rests[0].subarray(0, skipped));
    rests = rests.map((rest) => rest.subarray(skipped));
    const windows = rests.map((rest) => rest.subarray(0, pastLines(rest, context + 1, WINDOW_BYTES)));
    if (performance.now() > deadline) {
      const [oldRest, newRest] = rests;
      removed += countByteLines(oldRest);
      added += countByteLines(newRest);
      isCoarse = true;
      break;
    }
    const [old, now] = windows.map((window) => splitLines(decode(window)));
    const { changes, isCoarse: isWindowCoarse } = alignLines(old, now);
    isCoarse ||= isWindowCoarse;
    const last = changes.at(-1);
    // A change that reaches a window's edge may be caused by the cut, so the next window starts with it.
    const reachesEdge = last && last.oldStart > context && windows.some((window, side) =>
      window.length < rests[side].length
    ) &&
      (last.oldEnd === old.length || last.newEnd === now.length);
    const taken = reachesEdge ? [last.oldStart, last.newStart] : [old.length, now.length];
    for (const change of reachesEdge ? changes.slice(0, -1) : changes) {
      added += change.newEnd - change.newStart;
      removed += change.oldEnd - change.oldStart;
    }
    const [oldPart, newPart] = rests.map((rest, side) => rest.subarray(0, pastLines(rest, taken[side])));
    const [oldAt, newAt] = [oldAbove + equalLines, newAbove + equalLines];
    if (hunks.length < SHOWN_WINDOWS) {
      hunks.push(() => shifted(diffTexts(decode(oldPart), decode(newPart), context).lines(), oldAt, newAt));
    }
    [oldAbove, newAbove] = [oldAt + taken[0], newAt + taken[1]];
    rests = [rests[0].subarray(oldPart.length), rests[1].subarray(newPart.length)];
  }
  return { added, removed, isCoarse, lines: () => hunks.values().flatMap((hunk) => hunk()) };
}
