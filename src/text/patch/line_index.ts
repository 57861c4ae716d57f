import { withoutBlanks } from "../edit/indentation.ts";
import { type LineMatch, matchLines } from "../edit/match_lines.ts";

/** A place where some lines stand. `match` is relative to the start of `line`, which counts from 0. */
export interface Fit {
  line: number;
  match: LineMatch;
}

/** The index of the first of some rising numbers that is at least `least`. */
function firstAtLeast(rising: readonly number[], least: number): number {
  let [low, high] = [0, rising.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (rising[middle] < least) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Finds the lines of many hunks in one pass over a text, where a search for each would take a pass each. */
export class LineIndex {
  readonly count: number;
  readonly #starts = [0];
  #places?: Map<string, number[]>;

  /** `text` is empty or ends in LF. Only lines among `wanted` can be searched for. */
  constructor(readonly text: string, private readonly wanted: readonly string[]) {
    for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) this.#starts.push(at + 1);
    this.count = this.#starts.length - 1;
  }

  offsetOf(line: number): number {
    return this.#starts[line];
  }

  slice(line: number, count: number): string {
    return this.text.slice(this.#starts[line], this.#starts[line + count]);
  }

  fitAt(line: number, lines: readonly string[]): Fit | undefined {
    if (line < 0 || line + lines.length > this.count) return undefined;
    const [match] = matchLines(this.slice(line, lines.length), lines);
    return match && { line, match };
  }

  /** Every fit from the line `from` on, by any method, in order. */
  *fits(lines: readonly string[], from = 0): Generator<Fit> {
    const places = lines.map((line) => this.#placesOf(line));
    const rarest = places.reduce((best, list, at) => list.length < places[best].length ? at : best, 0);
    for (let at = firstAtLeast(places[rarest], from + rarest); at < places[rarest].length; at++) {
      const fit = this.fitAt(places[rarest][at] - rarest, lines);
      if (fit) yield fit;
    }
  }

  /** The lines from `from` on that are `anchor` but for blanks or, if the text has none, that hold it. */
  *anchors(anchor: string, from = 0): Generator<number> {
    const places = this.#placesOf(anchor);
    for (let at = firstAtLeast(places, from); at < places.length; at++) yield places[at];
    if (places.length > 0) return;
    for (let line = from; line < this.count; line++) {
      const offset = this.text.indexOf(anchor, this.#starts[line]);
      if (offset < 0) return;
      yield line = firstAtLeast(this.#starts, offset + 1) - 1;
    }
  }

  #placesOf(line: string): number[] {
    if (!this.#places) {
      this.#places = new Map(this.wanted.map((wanted) => [withoutBlanks(wanted), []]));
      for (let at = 0; at < this.count; at++) this.#places.get(withoutBlanks(this.slice(at, 1).slice(0, -1)))?.push(at);
    }
    return this.#places.get(withoutBlanks(line))!;
  }
}
