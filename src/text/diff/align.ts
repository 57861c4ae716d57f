// Finds which lines two texts share, in bounded memory and time.
import { diffArrays } from "diff";

/** Old lines `oldStart` up to `oldEnd` became new lines `newStart` up to `newEnd`. Counted from 0. */
export interface LineChange {
  oldStart: number;
  oldEnd: number;
  newStart: number;
  newEnd: number;
}

/** The changes always turn the old lines into the new ones. */
export interface Alignment {
  changes: LineChange[];
  /** The search was cut short, so a change may cover lines that are the same on both sides. */
  isCoarse: boolean;
}

export const ALIGNING_MS = 5000;
const SEARCH_LIMITS = { maxEditLength: 3000, timeout: 1000 };
/** The most lines of a side that are held as strings at once. */
const WINDOW_LINES = 100_000;
const MOST_CHANGES = 500_000;

/** The first `limit` lines, each with its ending. */
export function splitLines(text: string, limit = Infinity): string[] {
  const lines: string[] = [];
  for (let start = 0; start < text.length && lines.length < limit;) {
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

/** Reads a text's lines by number, forwards only, without splitting it. */
export class LineCursor {
  #line = 0;
  #offset = 0;

  constructor(readonly text: string) {}

  /** Where a line starts. */
  offsetOf(line: number): number {
    for (; this.#line < line; this.#line++) {
      this.#offset = this.text.indexOf("\n", this.#offset) + 1 || this.text.length;
    }
    return this.#offset;
  }

  /** The lines from `start` up to `end`, with their endings. */
  slice(start: number, end: number): string {
    return this.text.slice(this.offsetOf(start), this.offsetOf(end));
  }
}

/** The shortest diff, unless thousands of lines were reordered. */
export function alignLines(before: readonly string[], after: readonly string[]): Alignment {
  // A line that only one side has cannot be kept. Leaving those out makes a replace-all linear.
  const shared = (lines: readonly string[], other: readonly string[]): number[] => {
    const known = new Set(other);
    const indexes: number[] = [];
    for (let at = 0; at < lines.length; at++) if (known.has(lines[at])) indexes.push(at);
    return indexes;
  };
  const [oldShared, newShared] = [shared(before, after), shared(after, before)];
  const parts = diffArrays(oldShared.map((at) => before[at]), newShared.map((at) => after[at]), SEARCH_LIMITS);
  const changes: LineChange[] = [];
  let [oldAt, newAt, oldStart, newStart] = [0, 0, 0, 0];
  const keep = (oldEnd: number, newEnd: number): void => {
    if (oldEnd > oldStart || newEnd > newStart) changes.push({ oldStart, oldEnd, newStart, newEnd });
    [oldStart, newStart] = [oldEnd + 1, newEnd + 1];
  };
  for (const part of parts ?? []) {
    if (part.added) newAt += part.count;
    else if (part.removed) oldAt += part.count;
    else for (let left = part.count; left > 0; left--) keep(oldShared[oldAt++], newShared[newAt++]);
  }
  keep(before.length, after.length);
  return { changes, isCoarse: !parts };
}

/** `alignLines` for texts of any size, a window at a time. What is left when time or room runs out is one change. */
export function alignTexts(before: string, after: string): Alignment {
  const deadline = performance.now() + ALIGNING_MS;
  const [oldCursor, newCursor] = [new LineCursor(before), new LineCursor(after)];
  const [oldCount, newCount] = [countLines(before), countLines(after)];
  const changes: LineChange[] = [];
  let [oldAt, newAt, isCoarse] = [0, 0, false];
  const add = ({ oldStart, oldEnd, newStart, newEnd }: LineChange): void => {
    const ends = { oldEnd: oldAt + oldEnd, newEnd: newAt + newEnd };
    const last = changes.at(-1);
    if (last?.oldEnd === oldAt + oldStart) Object.assign(last, ends);
    else changes.push({ oldStart: oldAt + oldStart, newStart: newAt + newStart, ...ends });
  };
  while (oldAt < oldCount && newAt < newCount) {
    if (performance.now() > deadline || changes.length > MOST_CHANGES) {
      isCoarse = true;
      break;
    }
    const old = splitLines(before.slice(oldCursor.offsetOf(oldAt)), WINDOW_LINES);
    const now = splitLines(after.slice(newCursor.offsetOf(newAt)), WINDOW_LINES);
    const found = alignLines(old, now);
    const last = found.changes.at(-1);
    const isCut = oldAt + old.length < oldCount || newAt + now.length < newCount;
    const reachesCut = isCut && last?.oldEnd === old.length && last.newEnd === now.length;
    // A change that reaches the cut may be caused by it, so the next window starts with that change.
    const deferred = reachesCut && last.oldStart > 0 ? found.changes.pop() : undefined;
    found.changes.forEach(add);
    isCoarse ||= found.isCoarse || (reachesCut && !deferred);
    oldAt += deferred?.oldStart ?? old.length;
    newAt += deferred?.newStart ?? now.length;
  }
  if (oldAt < oldCount || newAt < newCount) {
    add({ oldStart: 0, oldEnd: oldCount - oldAt, newStart: 0, newEnd: newCount - newAt });
  }
  return { changes, isCoarse };
}
