// Unified diffs of two texts.
import { lineStart } from "../positions.ts";
import { alignTexts, countLines, type LineChange, LineCursor, splitLines } from "./align.ts";

export { countLines };

export interface TextDiff {
  added: number;
  removed: number;
  /** It is correct, but may show lines as removed and added that are the same on both sides. */
  isCoarse: boolean;
  /** The unified hunks, a line at a time, each without its LF. A CR stays. */
  lines(): Iterable<string>;
}

export interface CountedDiff extends TextDiff {
  /** How many `lines` there are, found without making them. */
  lineCount: number;
}

/** Some changes that are shown together, and the lines that they span with their context. */
interface Hunk extends LineChange {
  changes: LineChange[];
}

const COMPARED_AT_ONCE = 65536;
const JOINED_AT_ONCE = 10_000;
const NO_NEWLINE = "\\ No newline at end of file";

/** Only the stretch that differs is searched, so a small edit of a huge text is cheap. */
export function diffTexts(before: string, after: string, context = 3): CountedDiff {
  if (before === after) return { added: 0, removed: 0, isCoarse: false, lineCount: 0, lines: () => [] };
  const { start, tail } = sharedEdges(before, after);
  const [oldMiddle, newMiddle] = [before, after].map((text) => text.slice(start, text.length - tail));
  const { changes, isCoarse } = alignTexts(oldMiddle, newMiddle);
  const added = changes.reduce((sum, change) => sum + change.newEnd - change.newStart, 0);
  const removed = changes.reduce((sum, change) => sum + change.oldEnd - change.oldStart, 0);

  // From here on, lines are counted from the first one that can be context.
  let [top, lead] = [start, 0];
  for (; lead < context && top > 0; lead++) top = lineStart(before, top - 1);
  for (const change of changes) {
    change.oldStart += lead;
    change.oldEnd += lead;
    change.newStart += lead;
    change.newEnd += lead;
  }
  // One line more than the context, so that a hunk reaches `oldCount` only at the end of the text.
  const oldCount = lead + countLines(oldMiddle) + splitLines(before.slice(before.length - tail), context + 1).length;
  const hunks = (): Generator<Hunk> => groupChanges(changes, context, oldCount);
  let lineCount = added;
  for (const hunk of hunks()) {
    lineCount += 1 + hunk.oldEnd - hunk.oldStart;
    if (hunk.oldEnd === oldCount) lineCount += countMissingNewlines(before, after, hunk);
  }
  const lines = (): Iterable<string> =>
    hunkLines(
      hunks(),
      [before, after].map((text) => new LineCursor(text.slice(top))),
      countLines(before.slice(0, top)),
    );
  return { added, removed, isCoarse, lineCount, lines };
}

/** The length of a common prefix or suffix, at most `limit`. `same` compares one stretch of it. */
export function commonLength(limit: number, same: (from: number, to: number) => boolean): number {
  let count = 0;
  for (let stride = COMPARED_AT_ONCE; stride >= 1; stride /= 16) {
    while (count + stride <= limit && same(count, count + stride)) count += stride;
  }
  return count;
}

/** The lengths of the whole lines that two texts share at the start and at the end. */
function sharedEdges(before: string, after: string): { start: number; tail: number } {
  const shortest = Math.min(before.length, after.length);
  const start = lineStart(
    before,
    commonLength(shortest, (from, to) => before.slice(from, to) === after.slice(from, to)),
  );
  const fromEnd = (text: string, from: number, to: number): string => text.slice(text.length - to, text.length - from);
  const tail = commonLength(shortest - start, (from, to) => fromEnd(before, from, to) === fromEnd(after, from, to));
  const startsLine = (text: string): boolean => text.length === tail || text[text.length - tail - 1] === "\n";
  if (startsLine(before) && startsLine(after)) return { start, tail };
  return { start, tail: before.length - (before.indexOf("\n", before.length - tail) + 1 || before.length) };
}

function* groupChanges(changes: LineChange[], context: number, oldCount: number): Generator<Hunk> {
  for (let first = 0, last = 0; first < changes.length; first = ++last) {
    while (last + 1 < changes.length && changes[last + 1].oldStart - changes[last].oldEnd <= 2 * context) last++;
    const lead = Math.min(context, changes[first].oldStart);
    const trail = Math.min(context, oldCount - changes[last].oldEnd);
    yield {
      oldStart: changes[first].oldStart - lead,
      newStart: changes[first].newStart - lead,
      oldEnd: changes[last].oldEnd + trail,
      newEnd: changes[last].newEnd + trail,
      changes: changes.slice(first, last + 1),
    };
  }
}

/** How many NO_NEWLINE lines a hunk at the end of both texts has. */
function countMissingNewlines(before: string, after: string, hunk: Hunk): number {
  const last = hunk.changes.at(-1)!;
  const [old, now] = [before, after].map((text) => !text.endsWith("\n"));
  if (last.oldEnd < hunk.oldEnd) return Number(old);
  return Number(old && last.oldEnd > last.oldStart) + Number(now && last.newEnd > last.newStart);
}

function* hunkLines(hunks: Iterable<Hunk>, [before, after]: LineCursor[], linesAbove: number): Iterable<string> {
  const range = (start: number, end: number): string => `${linesAbove + start + (end > start ? 1 : 0)},${end - start}`;
  for (const hunk of hunks) {
    yield `@@ -${range(hunk.oldStart, hunk.oldEnd)} +${range(hunk.newStart, hunk.newEnd)} @@`;
    let at = hunk.oldStart;
    for (const change of hunk.changes) {
      yield* marked(" ", before, at, change.oldStart);
      yield* marked("-", before, change.oldStart, change.oldEnd);
      yield* marked("+", after, change.newStart, change.newEnd);
      at = change.oldEnd;
    }
    yield* marked(" ", before, at, hunk.oldEnd);
  }
}

function* marked(mark: string, cursor: LineCursor, start: number, end: number): Iterable<string> {
  for (let index = start; index < end; index++) {
    const line = cursor.slice(index, index + 1);
    if (line.endsWith("\n")) yield mark + line.slice(0, -1);
    else yield* [mark + line, NO_NEWLINE];
  }
}

/** Joins lines with LF, a batch at a time. A list of millions of short lines takes many times their size. */
export function joinLines(lines: Iterable<string>): string {
  const batches: string[] = [];
  let batch: string[] = [];
  for (const line of lines) {
    if (batch.push(line) < JOINED_AT_ONCE) continue;
    batches.push(batch.join("\n"));
    batch = [];
  }
  return [...batches, ...batch].join("\n");
}
