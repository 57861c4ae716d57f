import { countByteLines, sharedLines } from "../text/diff/large_diff.ts";

/** Line numbers from 1, with both ends included. */
export type LineSpan = readonly [first: number, last: number];

const EVERY_LINE: LineSpan = [1, Infinity];
/** Past this many, the oldest gaps are forgotten, which only loses warnings. */
const MOST_SPANS = 200;

function without(spans: readonly LineSpan[], [from, to]: LineSpan): LineSpan[] {
  return spans.flatMap((
    [first, last],
  ): LineSpan[] => [[first, Math.min(last, from - 1)], [Math.max(first, to + 1), last]])
    .filter(([first, last]) => first <= last && first < Infinity).slice(-MOST_SPANS);
}

/** What the client knows of one file's lines. */
export class ShownLines {
  /** The lines that it has neither read nor written. */
  #unshown: LineSpan[] = [EVERY_LINE];
  /** The numbers that its own edits have given to other lines since it last read them. */
  #moved: LineSpan[] = [];

  static whole(): ShownLines {
    const lines = new ShownLines();
    lines.noteRead(EVERY_LINE);
    return lines;
  }

  noteRead(span: LineSpan): void {
    this.#unshown = without(this.#unshown, span);
    this.#moved = without(this.#moved, span);
  }

  /** Follows an edit. It takes every line below the first changed one to have moved by the change in the file's length. */
  noteEdit(before: Uint8Array, after: Uint8Array): void {
    const growth = countByteLines(after) - countByteLines(before);
    if (growth === 0) return;
    const firstChanged = sharedLines(before, after) + 1;
    const shifted = (line: number): number => line < firstChanged ? line : Math.max(firstChanged, line + growth);
    this.#unshown = this.#unshown.map(([first, last]) => [shifted(first), shifted(last)]);
    this.#moved = [...without(this.#moved, [firstChanged, Infinity]), [firstChanged, Infinity]];
  }

  get unshown(): readonly LineSpan[] {
    return this.#unshown;
  }

  haveMoved([from, to]: LineSpan): boolean {
    return this.#moved.some(([first, last]) => first <= to && from <= last);
  }
}
