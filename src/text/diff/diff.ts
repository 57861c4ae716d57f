import { diffArrays } from "diff";

/** Old lines `oldStart` up to `oldEnd` became new lines `newStart` up to `newEnd`. Counted from 0. */
export interface LineChange {
  oldStart: number;
  oldEnd: number;
  newStart: number;
  newEnd: number;
}

export interface TextDiff {
  added: number;
  removed: number;
  /** The unified hunks, a line at a time, each without its LF. A CR stays. */
  lines(): Iterable<string>;
}

const SEARCH_LIMITS = { maxEditLength: 3000, timeout: 1000 };
const COMPARED_AT_ONCE = 65536;

/** Each line with its ending. */
export function splitLines(text: string): string[] {
  const lines: string[] = [];
  for (let start = 0; start < text.length;) {
    const end = text.indexOf("\n", start) + 1 || text.length;
    lines.push(text.slice(start, end));
    start = end;
  }
  return lines;
}

export function countLines(text: string): number {
  let count = text === "" || text.endsWith("\n") ? 0 : 1;
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) count++;
  return count;
}

/** Always a correct diff. It is the shortest one unless thousands of lines were reordered. */
export function diffLines(before: readonly string[], after: readonly string[]): LineChange[] {
  // A line that only one side has cannot be kept. Leaving those out makes a replace-all linear.
  const shared = (lines: readonly string[], other: readonly string[]): number[] => {
    const known = new Set(other);
    return Array.from(lines.keys()).filter((index) => known.has(lines[index]));
  };
  const [oldShared, newShared] = [shared(before, after), shared(after, before)];
  const parts = diffArrays(oldShared.map((at) => before[at]), newShared.map((at) => after[at]), SEARCH_LIMITS) ?? [];
  const changes: LineChange[] = [];
  let [oldAt, newAt, oldStart, newStart] = [0, 0, 0, 0];
  const keep = (oldEnd: number, newEnd: number): void => {
    if (oldEnd > oldStart || newEnd > newStart) changes.push({ oldStart, oldEnd, newStart, newEnd });
    [oldStart, newStart] = [oldEnd + 1, newEnd + 1];
  };
  for (const part of parts) {
    if (part.added) newAt += part.count;
    else if (part.removed) oldAt += part.count;
    else for (let left = part.count; left > 0; left--) keep(oldShared[oldAt++], newShared[newAt++]);
  }
  keep(before.length, after.length);
  return changes;
}

/** Only the stretch that differs is split into lines, so a small edit of a huge text is cheap. */
export function diffTexts(before: string, after: string, context = 3): TextDiff {
  if (before === after) return { added: 0, removed: 0, lines: () => [] };
  const shortest = Math.min(before.length, after.length);
  const head = commonLength(shortest, (from, to) => before.slice(from, to) === after.slice(from, to));
  const fromEnd = (text: string, from: number, to: number): string => text.slice(text.length - to, text.length - from);
  const tail = commonLength(shortest - head, (from, to) => fromEnd(before, from, to) === fromEnd(after, from, to));
  let start = head === 0 ? 0 : before.lastIndexOf("\n", head - 1) + 1;
  for (let left = context; left > 0 && start > 0; left--) {
    start = start < 2 ? 0 : before.lastIndexOf("\n", start - 2) + 1;
  }
  let end = before.length - tail;
  for (let left = context + 1; left > 0; left--) end = before.indexOf("\n", end) + 1 || before.length;
  const oldLines = splitLines(before.slice(start, end));
  const newLines = splitLines(after.slice(start, after.length - (before.length - end)));
  const changes = keepingContext(oldLines, newLines);
  return {
    added: changes.reduce((sum, change) => sum + change.newEnd - change.newStart, 0),
    removed: changes.reduce((sum, change) => sum + change.oldEnd - change.oldStart, 0),
    lines: () => hunks(oldLines, newLines, changes, { context, linesAbove: countLines(before.slice(0, start)) }),
  };
}

/** The length of a common prefix or suffix, at most `limit`. `same` compares one stretch of it. */
export function commonLength(limit: number, same: (from: number, to: number) => boolean): number {
  let count = 0;
  for (let stride = COMPARED_AT_ONCE; stride >= 1; stride /= 16) {
    while (count + stride <= limit && same(count, count + stride)) count += stride;
  }
  return count;
}

/** Keeps the equal lines at both edges out of the search, so that no change slides into the context. */
function keepingContext(before: string[], after: string[]): LineChange[] {
  const shortest = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < shortest && before[head] === after[head]) head++;
  while (tail < shortest - head && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  return diffLines(before.slice(head, before.length - tail), after.slice(head, after.length - tail)).map((change) => ({
    oldStart: change.oldStart + head,
    oldEnd: change.oldEnd + head,
    newStart: change.newStart + head,
    newEnd: change.newEnd + head,
  }));
}

function* hunks(
  before: string[],
  after: string[],
  changes: LineChange[],
  { context, linesAbove }: { context: number; linesAbove: number },
): Iterable<string> {
  const range = (start: number, count: number): string => `${linesAbove + start + (count > 0 ? 1 : 0)},${count}`;
  for (let first = 0, last = 0; first < changes.length; first = ++last) {
    while (last + 1 < changes.length && changes[last + 1].oldStart - changes[last].oldEnd <= 2 * context) last++;
    const lead = Math.min(context, changes[first].oldStart);
    const trail = Math.min(context, before.length - changes[last].oldEnd);
    const [oldStart, newStart] = [changes[first].oldStart - lead, changes[first].newStart - lead];
    const [oldEnd, newEnd] = [changes[last].oldEnd + trail, changes[last].newEnd + trail];
    yield `@@ -${range(oldStart, oldEnd - oldStart)} +${range(newStart, newEnd - newStart)} @@`;
    let at = oldStart;
    for (const change of changes.slice(first, last + 1)) {
      yield* marked(" ", before, at, change.oldStart);
      yield* marked("-", before, change.oldStart, change.oldEnd);
      yield* marked("+", after, change.newStart, change.newEnd);
      at = change.oldEnd;
    }
    yield* marked(" ", before, at, oldEnd);
  }
}

function* marked(mark: string, lines: string[], start: number, end: number): Iterable<string> {
  for (let index = start; index < end; index++) {
    if (lines[index].endsWith("\n")) yield mark + lines[index].slice(0, -1);
    else yield* [mark + lines[index], "\\ No newline at end of file"];
  }
}
