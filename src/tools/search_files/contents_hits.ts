// Gathers one page of matching lines, with their context.
import { Buffer } from "node:buffer";
import { LIMITS } from "../../base/limits.ts";
import type { Span } from "../../search/content/spans.ts";
import { clipChars } from "../../text/clip.ts";
import type { Range } from "../../text/matcher.ts";
import type { Found } from "./contents_scan.ts";

/** The lines shown of a match, after its first. */
const SHOWN_OF_A_SPAN = 10;

/** No line is given twice: `before` holds only what the previous hit's `after` does not. */
export interface Hit {
  path: string;
  line: number;
  /** Set in a search across lines. The match's further lines lead `after`. */
  endLine?: number;
  /** Set in a document: its page, cell or slide. */
  place?: string;
  text: string;
  before: string[];
  after: string[];
}

export interface PageLimits {
  offset: number;
  limit: number;
  contextLines: number;
  /** No more can be shown, so no more is kept. */
  maxCharacters: number;
}

export class HitCollector {
  readonly hits: Hit[] = [];
  /** Every hit seen, on the page or not. */
  total = 0;
  #characters = 0;
  #path?: string;
  /** The latest lines of this file that no hit has taken. */
  #recent: string[] = [];
  /** The hit that still takes lines after it. */
  #open?: Hit;

  constructor(private readonly limits: PageLimits) {}

  /** The page is complete, and a further hit is known. */
  get hasMore(): boolean {
    return this.#isFull && this.total > this.limits.offset + this.hits.length;
  }

  get #isFull(): boolean {
    return this.hits.length >= this.limits.limit || this.#characters > this.limits.maxCharacters;
  }

  add({ path: { shown: path }, firstLine, lines, hits, places }: Found): void {
    if (path !== this.#path) {
      this.#path = path;
      this.#recent = [];
      this.#open = undefined;
    }
    let next = 0;
    for (const [index, match] of hits) {
      this.#addContext(lines, next, index);
      next = index + 1;
      this.#open = undefined;
      if (this.total++ >= this.limits.offset && !this.#isFull) {
        const before = this.#recent.map((line) => this.#keep(line));
        this.#open = { path, line: firstLine + index, text: this.#keep(lines[index], match), before, after: [] };
        const { moreLines }: Span = match;
        if (moreLines !== undefined) this.#open.endLine = this.#open.line + moreLines;
        if (places) this.#open.place = places.get(index);
        this.hits.push(this.#open);
      }
      this.#recent = [];
    }
    this.#addContext(lines, next, lines.length);
  }

  /** Takes in a run of lines without a hit. */
  #addContext(lines: readonly string[], from: number, to: number): void {
    const { contextLines } = this.limits;
    const { after, line = 0, endLine = line } = this.#open ?? {};
    const wanted = Math.min(endLine - line, SHOWN_OF_A_SPAN) + contextLines;
    while (after && after.length < wanted && from < to) after.push(this.#keep(lines[from++]));
    if (contextLines === 0) return;
    const latest = lines.slice(Math.max(from, to - contextLines), to);
    const small = latest.map((line) =>
      line.length > LIMITS.shownLine.value ? copy(line.slice(0, LIMITS.shownLine.value + 1)) : line
    );
    this.#recent = this.#recent.concat(small).slice(-contextLines);
  }

  #keep(line: string, match?: Range): string {
    const shown = copy(clipAround(line, match));
    this.#characters += shown.length + 1;
    return shown;
  }
}

/** A slice would keep the whole block that it came from in memory. */
function copy(text: string): string {
  return Buffer.from(text).toString();
}

/** The hit goes in the middle. One too long for that is shown from its start. */
function clipAround(line: string, { start, end }: Range = { start: 0, end: 0 }): string {
  if (line.length <= LIMITS.shownLine.value) return line;
  const lead = Math.max(0, LIMITS.shownLine.value - 2 - (end - start)) >> 1;
  let from = Math.max(0, Math.min(start - lead, line.length - LIMITS.shownLine.value + 1));
  if (/[\udc00-\udfff]/.test(line[from])) from++;
  const rest = (from > 0 ? "…" : "") + line.slice(from, from + LIMITS.shownLine.value + 1);
  return rest.length <= LIMITS.shownLine.value ? rest : `${clipChars(rest, LIMITS.shownLine.value - 1)}…`;
}
