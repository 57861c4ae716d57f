import { ToolError } from "../../base/errors.ts";
import { LIMITS } from "../../base/limits.ts";
import type { Range } from "../../text/matcher.ts";
import { withTimeLimit } from "../../text/time_limit.ts";
import type { Job } from "../../threads/job.ts";
import type { Query } from "./query.ts";

/** A regex that stays slower than this for `LIMITS.matchTime` has run away, even if no single line takes that long. */
const SLOWEST_CHARACTERS_PER_MS = 1000;
/** Covers starting the time limit, so that a tree of tiny files is not taken for a runaway. */
const MS_PER_RUN = 1;

/** Runs a query on lines under a time limit, and lets other calls in between lines. */
export class LineMatcher {
  #msLeft = LIMITS.matchTime.value;

  constructor(readonly query: Query, private readonly job: Job) {}

  /** The first match in each line that has one, by line index. Matching starts at `from`. Throws TIMEOUT. */
  async hitsIn(lines: readonly string[], from = 0): Promise<Map<number, Range>> {
    const { matcher, mayBeIn } = this.query;
    const hits = new Map<number, Range>();
    for (let index = 0; index < lines.length;) {
      await this.job.yieldIfDue();
      this.#limited(() => {
        let characters = 0;
        while (index < lines.length) {
          const line = lines[index++];
          characters += line.length + 1;
          if (!mayBeIn(line)) continue;
          const [match] = matcher.matches(line, from);
          if (match) hits.set(index - 1, { start: match.start, end: match.end });
          if (this.job.overdue) break;
        }
        return characters;
      });
    }
    return hits;
  }

  /** Runs `work` under the time limit. It returns how many characters it read, and the limit grows by that much. */
  #limited(work: () => number): void {
    const started = performance.now();
    try {
      const earned = MS_PER_RUN + withTimeLimit(this.#msLeft, work) / SLOWEST_CHARACTERS_PER_MS;
      this.#msLeft = Math.min(LIMITS.matchTime.value, this.#msLeft + earned - (performance.now() - started));
    } catch (error) {
      // A RangeError is the engine running out of room to backtrack in.
      if (!(error instanceof ToolError || error instanceof RangeError)) throw error;
      throw new ToolError(
        "TIMEOUT",
        "The regex needs too much backtracking, and was stopped.",
        "Use a simpler pattern, without nested repeats such as (a+)+ or a leading .*, or pass literal: true.",
      );
    }
  }
}
