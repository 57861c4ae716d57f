// The files of a selection that may hold a pattern. The index and ripgrep only spare reading those that cannot.
import { ToolError } from "../../base/errors.ts";
import type { AllowedPath } from "../../disk/allowed_path.ts";
import { type PieceOptions, textPieces } from "../../disk/bulk_reading.ts";
import { errnoOf, isAbsence, isOutOfDescriptors } from "../../disk/failure.ts";
import { isNamedAsBinaryDocument } from "../../files/documents/formats.ts";
import { ALL_BLOCKS, bitOf, SIGNED_BLOCK_BYTES } from "../../threads/index_messages.ts";
import type { Job } from "../../threads/job.ts";
import { type ContentFilter, filterContents, type IndexContext } from "../index/indexes.ts";
import type { WalkEntry } from "../walk/entry.ts";
import type { Selection } from "../walk/selection.ts";
import type { Query } from "./query.ts";
import { LONGEST_LITERAL } from "./required_literals.ts";
import { type CandidateSource, type Ripgrep, RipgrepFilter } from "./ripgrep_filter.ts";

/** So many files are read in less time than ripgrep takes to start and answer. */
export const FILES_WITHOUT_RIPGREP = 400;
/** What UTF-16 and UTF-32 look like: a BOM, or a NUL as early as encoding detection looks for one. */
const WIDE = /^(?:\xff\xfe|\xfe\xff)/;
const WIDE_HEAD = 8000;
/** Where every block is read, fewer reads are quicker. */
const LARGE_STEP = 63 * 1024;

export interface SearchContext extends IndexContext {
  job: Job;
  broker: Ripgrep & IndexContext["broker"];
}

export class Candidates {
  /** Set if time ran out: this file and those after it were not searched, or not to their end. */
  stoppedAt?: AllowedPath;
  /** The files seen so far. Known only for a small tree: in a large one, most are ruled out before any rule is asked. */
  counts?: { readable: number; protected: number };
  #steps = 0;

  constructor(
    private readonly selection: Selection,
    private readonly query: Query,
    private readonly context: SearchContext,
  ) {}

  /** Regular files that may be read, in the order of their paths. None that is left out holds a match. */
  async *files(): AsyncGenerator<AllowedPath> {
    const { policy, job } = this.context;
    const index = await filterContents(this.selection, this.query, this.context);
    for await (const entries of await this.#source(index)) {
      for (const entry of entries) {
        const path = this.selection.walker.admit(entry);
        if (!path) continue;
        const isReadable = policy.permits(path, "read");
        if (this.counts) this.counts[isReadable ? "readable" : "protected"]++;
        const ruledOut = index?.blocksRuledOut(entry) ?? 0;
        if (isReadable && ruledOut !== ALL_BLOCKS && await this.#mayHold(path, ruledOut)) yield path;
        if (this.stoppedAt) return;
        if (job.overdue) await job.yieldIfDue();
      }
    }
  }

  /** Call it between the parts of a file. It reports progress, and is false once time has run out. */
  hasTimeLeft(path: AllowedPath): boolean {
    this.context.job.report({ progress: ++this.#steps, message: `Searching ${path.shown}` });
    if (this.selection.walker.isOutOfTime) this.stoppedAt = path;
    return !this.stoppedAt;
  }

  /** The plain walk for a small tree, and the walk filtered by the index or ripgrep for a large one. */
  async #source(index?: ContentFilter): Promise<CandidateSource> {
    const { broker, job } = this.context;
    const rest = this.selection.files();
    let first: WalkEntry[] = [];
    while (first.length <= FILES_WITHOUT_RIPGREP) {
      const { done, value } = await rest.next();
      if (done) break;
      first = first.concat(value);
    }
    async function* walk(): CandidateSource {
      yield first;
      yield* rest;
    }
    if (first.length <= FILES_WITHOUT_RIPGREP) {
      this.counts = { readable: 0, protected: 0 };
      return walk();
    }
    const narrowed = index?.narrow(walk()) ?? walk();
    if (index && !index.isPatchy) return narrowed;
    return new RipgrepFilter(narrowed, this.query, broker, async () => {
      job.report({ progress: ++this.#steps, message: "Searching" });
      await job.yieldIfDue();
      return !this.selection.walker.isOutOfTime;
    });
  }

  async #mayHold(path: AllowedPath, ruledOut: number): Promise<boolean> {
    const { literals, words } = this.query;
    if ((!literals && !words) || isNamedAsBinaryDocument(path.shown)) return this.hasTimeLeft(path);
    const { job } = this.context;
    // Words need every piece, since any of them may show that the file is not UTF-8.
    const options: PieceOptions = words ? { encoding: "utf8", step: LARGE_STEP, overlap: LONGEST_LITERAL * 4 } : {
      encoding: "latin1",
      step: ruledOut === 0 ? LARGE_STEP : SIGNED_BLOCK_BYTES,
      overlap: LONGEST_LITERAL,
      isWanted: (block) => (ruledOut & bitOf(block)) === 0,
    };
    let isFirst = true;
    try {
      for (const piece of textPieces(path, options)) {
        if (!this.hasTimeLeft(path)) return false;
        if (isFirst && (WIDE.test(piece) || piece.slice(0, WIDE_HEAD).includes("\0"))) return true;
        if (words ? mayHoldWords(piece, this.query) : this.query.mayBeIn(piece)) return true;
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

/** Only valid UTF-8 can be ruled out. `ESC $` marks ISO-2022, which passes for it. */
function mayHoldWords(text: string, query: Query): boolean {
  return text.includes("\ufffd") || text.includes("\x1b$") || query.mayBeIn(text);
}

/** For an error from opening a walked file: false if the file has gone since. Rethrows what is not the system's error. */
export function isUnreadable(error: unknown): boolean {
  const code = error instanceof ToolError ? error.code : undefined;
  if (isAbsence(error) || code === "NOT_FOUND" || code === "NOT_A_FILE") return false;
  if (errnoOf(error) === undefined || isOutOfDescriptors(error)) throw error;
  return true;
}
