// The files of a selection that may hold a pattern. Ripgrep only spares the reading of files that cannot.
import { ToolError } from "../../base/errors.ts";
import type { AllowedPath } from "../../disk/allowed_path.ts";
import { latin1Pieces } from "../../disk/bulk_reading.ts";
import type { Policy } from "../../policy/policy.ts";
import type { Job } from "../../threads/job.ts";
import type { Listed } from "../walk/listed.ts";
import type { Selection } from "../walk/selection.ts";
import { type Finder, Shortlist } from "./prefilter.ts";
import type { Query } from "./query.ts";
import { LONGEST_LITERAL } from "./required_literals.ts";

/** What UTF-16 and UTF-32 look like: a BOM, or a NUL as early as encoding detection looks for one. */
const WIDE = /^(?:\xff\xfe|\xfe\xff)/;
const WIDE_HEAD = 8000;

export interface Surroundings {
  policy: Policy;
  job: Job;
  broker: Finder;
}

export class Candidates {
  /** Set if time ran out: this file and those after it were not searched, or not to their end. */
  stoppedAt?: AllowedPath;
  readonly #census = { admitted: 0, protected: 0 };
  readonly #shortlist: Shortlist;
  #steps = 0;

  constructor(
    private readonly selection: Selection,
    private readonly pattern: Query,
    private readonly surroundings: Surroundings,
  ) {
    const { broker, job } = surroundings;
    this.#shortlist = new Shortlist(pattern, broker, async () => {
      job.report({ progress: ++this.#steps, message: "Searching" });
      await job.yieldIfDue();
      return !selection.walker.isOutOfTime;
    });
  }

  /** Known only while the tree is small: past that, files that ripgrep rules out are never judged. */
  get census(): { admitted: number; protected: number } | undefined {
    return this.#shortlist.isLarge ? undefined : this.#census;
  }

  /** Regular files that may be read, in the order of their paths. None that is left out holds a match. */
  async *files(): AsyncGenerator<AllowedPath> {
    const { policy, job } = this.surroundings;
    for await (const entries of this.#shortlisted()) {
      for (const entry of entries) {
        const path = this.selection.walker.admit(entry);
        if (!path) continue;
        const isReadable = policy.permits(path, "read");
        this.#census[isReadable ? "admitted" : "protected"]++;
        if (isReadable && await this.#mayHold(path)) yield path;
        if (this.stoppedAt) return;
        if (job.overdue) await job.yieldIfDue();
      }
    }
  }

  /** Call it between the parts of a file. It reports progress, and is false once time has run out. */
  goesOn(path: AllowedPath): boolean {
    this.surroundings.job.report({ progress: ++this.#steps, message: `Searching ${path.shown}` });
    if (this.selection.walker.isOutOfTime) this.stoppedAt = path;
    return !this.stoppedAt;
  }

  async *#shortlisted(): AsyncGenerator<Listed[]> {
    for await (const files of this.selection.files({ joinsFiles: true })) yield* this.#shortlist.add(files);
    yield* this.#shortlist.finish();
  }

  async #mayHold(path: AllowedPath): Promise<boolean> {
    if (!this.pattern.literals) return this.goesOn(path);
    const { job } = this.surroundings;
    let isFirst = true;
    try {
      for (const piece of latin1Pieces(path, LONGEST_LITERAL)) {
        if (!this.goesOn(path)) return false;
        if (isFirst && (WIDE.test(piece) || piece.slice(0, WIDE_HEAD).includes("\0"))) return true;
        if (this.pattern.mayBeIn(piece)) return true;
        isFirst = false;
        if (job.overdue) await job.yieldIfDue();
      }
      return false;
    } catch (error) {
      if (error instanceof ToolError) throw error;
      // Whoever opens it next meets the same failure, and knows how to report it.
      return true;
    }
  }
}
