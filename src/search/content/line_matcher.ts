import { ToolError } from "../../base/errors.ts";
import { isQuickRegex } from "../../text/caller_regex.ts";
import { type Range, RegexMatcher } from "../../text/matcher.ts";
import { TEXT_END, TEXT_START } from "../../text/pattern/translate.ts";
import { compute } from "../../threads/compute.ts";
import type { Job } from "../../threads/job.ts";
import { defineTask, totalLength } from "../../threads/task.ts";
import type { Query } from "./query.ts";

/** The characters in one task. An ordinary regex gets through that many within the inline slice. */
const BATCH_CHARACTERS = 256 * 1024;
const SIMPLIFY = "Use a simpler pattern, without nested repeats such as (a+)+ or a leading .*, or pass literal: true.";

interface Batch {
  regex: RegExp;
  wholeWord: boolean;
  lines: string[];
  from: number;
}

/** The first match in each line that has one, by its index in the batch. */
export const matchLines = defineTask({
  name: "match_lines",
  hint: SIMPLIFY,
  size: ({ lines }: Batch) => totalLength(lines) + lines.length,
  mayRunAway: true,
  place({ regex, lines }) {
    const length = totalLength(lines);
    return length <= 2 * BATCH_CHARACTERS && isQuickRegex(regex.source, length) ? "inline" : "worker";
  },
  run({ regex, wholeWord, lines, from }, { shouldStop }): [number, Range][] {
    const matcher = new RegexMatcher(regex, wholeWord);
    const hits: [number, Range][] = [];
    try {
      for (let index = 0; index < lines.length; index++) {
        // Reading the clock costs more than matching a short line.
        if (index % 16 === 15 && shouldStop()) break;
        const [match] = matcher.matches(lines[index], from);
        if (match) hits.push([index, { start: match.start, end: match.end }]);
      }
    } catch (error) {
      // A RangeError is the engine running out of room to backtrack in.
      if (!(error instanceof RangeError)) throw error;
      throw new ToolError("TIMEOUT", "The regex needs too much backtracking, and was stopped.", SIMPLIFY);
    }
    return hits;
  },
});

/** Whether the first of some lines starts its file, and whether the last one ends it, with no line ending. */
export interface Edges {
  startsText: boolean;
  endsText: boolean;
}

/** Runs a query on lines, within a call's time budget. */
export class LineMatcher {
  constructor(readonly query: Query, private readonly job: Job) {}

  /** The first match in each line that has one, by line index. Matching starts at `from`. Throws TIMEOUT. */
  async hitsIn(lines: readonly string[], from = 0, edges?: Edges): Promise<Map<number, Range>> {
    const { regex } = this.query.matcher;
    if (!edges || ![TEXT_START, TEXT_END].some((anchor) => regex.source.includes(anchor))) {
      return await this.#hitsOf(regex, lines, from);
    }
    // As in a replace, \A and \z hold only at the ends of the file.
    const hits = new Map<number, Range>();
    const cuts = [...new Set([0, 1, Math.max(1, lines.length - 1), lines.length])];
    for (const [index, start] of cuts.slice(0, -1).entries()) {
      const end = cuts[index + 1];
      const source = regex.source
        .replaceAll(TEXT_START, (anchor) => edges.startsText && start === 0 ? anchor : "(?!)")
        .replaceAll(TEXT_END, (anchor) => edges.endsText && end === lines.length ? anchor : "(?!)");
      const found = await this.#hitsOf(new RegExp(source, regex.flags), lines.slice(start, end), from);
      for (const [at, range] of found) hits.set(start + at, range);
    }
    return hits;
  }

  async #hitsOf(regex: RegExp, lines: readonly string[], from: number): Promise<Map<number, Range>> {
    const { matcher: { wholeWord }, mayBeIn } = this.query;
    const hits = new Map<number, Range>();
    for (let index = 0; index < lines.length;) {
      const indexes: number[] = [];
      for (let characters = 0; index < lines.length && characters < BATCH_CHARACTERS; index++) {
        characters += lines[index].length + 1;
        if (mayBeIn(lines[index])) indexes.push(index);
      }
      if (indexes.length === 0) continue;
      const batch = { regex, wholeWord, lines: indexes.map((at) => lines[at]), from };
      for (const [at, range] of await compute(this.job, matchLines, batch)) hits.set(indexes[at], range);
    }
    return hits;
  }
}
