// Joins the candidates to the scanner, opening each file as read_file does, and keeps track of what was left out.
import { isUtf8 } from "node:buffer";
import { LIMITS } from "../../base/limits.ts";
import type { AllowedPath } from "../../disk/allowed_path.ts";
import { HEAD_BYTES, isBinaryDocument, isNamedAsBinaryDocument } from "../../files/documents/formats.ts";
import { OpenFile } from "../../files/open_file.ts";
import { Candidates, isUnreadable } from "../../search/content/candidates.ts";
import { LineMatcher } from "../../search/content/line_matcher.ts";
import { type Query, withoutPrefilter } from "../../search/content/query.ts";
import { type LineBlock, scan } from "../../search/content/scanner.ts";
import { type SpanFinder, wholeFileBlock } from "../../search/content/spans.ts";
import type { Selection } from "../../search/walk/selection.ts";
import type { ToolContext } from "../../toolkit/tool.ts";
import { DocumentScan } from "./contents_documents.ts";

export interface Found extends LineBlock {
  path: AllowedPath;
}

/** It goes by the name too, as the candidates do, so that the hits are the same with and without ripgrep. */
function isSearchedDocument(file: OpenFile): boolean {
  const name = file.path.shown;
  return isNamedAsBinaryDocument(name) && isBinaryDocument(name, file.read(0, HEAD_BYTES));
}

/** One pass of a query over a selection. */
export class ContentScan {
  readonly candidates: Candidates;
  binaries = 0;
  /** The files that were read in a guessed encoding. */
  guessed = 0;
  readonly unreadable: string[] = [];
  /** Files with a line in which matching by windows may have missed something. */
  readonly windowed = new Set<string>();
  /** Files that were too large to be matched whole. */
  readonly tooLarge: string[] = [];
  /** The size of the text files opened so far. */
  bytes = 0;
  readonly documents: DocumentScan;
  readonly #matcher: LineMatcher;
  readonly #context: ToolContext;

  /** @param encoding The caller's, in which every file is then read. */
  constructor(
    selection: Selection,
    query: Query,
    context: ToolContext,
    private readonly findSpans?: SpanFinder,
    private readonly encoding?: string,
    private readonly readsDocuments = true,
  ) {
    this.candidates = new Candidates(selection, encoding ? withoutPrefilter(query) : query, context);
    this.#matcher = new LineMatcher(query, context.job);
    this.documents = new DocumentScan(this.#matcher, context, findSpans);
    // Reading would report progress of its own, on another scale than the search's.
    this.#context = { ...context, job: context.job.part() };
  }

  /** All the lines of each text file that may hold a match, in order. */
  async *blocks(): AsyncGenerator<Found> {
    for await (const path of this.candidates.files()) {
      try {
        yield* this.#blocksOf(path);
      } catch (error) {
        if (isUnreadable(error)) this.unreadable.push(path.shown);
      }
    }
  }

  async *#documentBlocks(file: OpenFile): AsyncGenerator<Found> {
    this.bytes += file.size;
    const block = await this.documents.scan(file);
    if (block) yield { ...block, path: file.path };
  }

  async *#blocksOf(path: AllowedPath): AsyncGenerator<Found> {
    using file = OpenFile.open(path, this.#context);
    const text = await file.content(this.encoding);
    if (!("codec" in text)) {
      if (this.readsDocuments && isSearchedDocument(file)) yield* this.#documentBlocks(file);
      else this.binaries++;
      return;
    }
    this.bytes += file.size;
    if (text.encoding.guessed) this.guessed++;
    if (this.findSpans) {
      if (file.size > LIMITS.editedFile.value) this.tooLarge.push(path.shown);
      else yield { ...await wholeFileBlock(file, text, this.findSpans), path };
      return;
    }
    const decode = async (bytes: Uint8Array, start: number): Promise<string> => {
      const better = file.small || this.encoding || isUtf8(bytes)
        ? undefined
        : await file.reconsider(text, start, start + bytes.length);
      return (better ?? text).codec.decode(bytes);
    };
    for await (const block of scan({ ...text, source: file, decode }, this.#matcher)) {
      if (block.mayMissMatch) this.windowed.add(path.shown);
      yield { ...block, path };
      await this.#context.job.yieldIfDue();
      if (!this.candidates.hasTimeLeft(path)) return;
    }
  }
}
