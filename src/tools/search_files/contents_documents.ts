// Searches documents, and keeps track of those that could not be searched.
import { ToolError } from "../../base/errors.ts";
import { namedList } from "../../base/wording.ts";
import { type DocumentContext, readDocument, wholeFile } from "../../files/documents/read_document.ts";
import type { OpenFile } from "../../files/open_file.ts";
import { scanDocument } from "../../search/content/document_lines.ts";
import type { LineMatcher } from "../../search/content/line_matcher.ts";
import type { LineBlock } from "../../search/content/scanner.ts";
import type { SpanFinder } from "../../search/content/spans.ts";
import { Job } from "../../threads/job.ts";

export class DocumentScan {
  readonly #skipped = new Map<string, string[]>();
  readonly #withPictures: string[] = [];

  constructor(
    private readonly matcher: LineMatcher,
    private readonly context: DocumentContext,
    private readonly findSpans?: SpanFinder,
  ) {}

  get skippedCount(): number {
    return [...this.#skipped.values()].flat().length;
  }

  get notes(): string[] {
    return [
      ...[...this.#skipped].flatMap(([reason, names]) => namedList(`Documents not searched (${reason})`, names)),
      ...namedList("Some pages have no text to search in", this.#withPictures),
    ];
  }

  /** Undefined if the document cannot be read. */
  async scan(file: OpenFile): Promise<LineBlock | undefined> {
    const name = file.path.shown;
    // Each document has a time budget of its own, so that one slow file does not end the search.
    const context = { broker: this.context.broker, job: new Job(this.context.job.signal) };
    let document;
    try {
      document = await readDocument({ name, bytes: wholeFile(name, file) }, context);
    } catch (error) {
      const reason = error instanceof ToolError && reasonOf(error);
      if (!reason) throw error;
      this.#skipped.set(reason, [...this.#skipped.get(reason) ?? [], name]);
      return undefined;
    }
    if (document.hasPagesWithoutText) this.#withPictures.push(name);
    const { findSpans } = this;
    return await scanDocument(document, this.matcher, findSpans && ((text) => findSpans(name, text)));
  }
}

function reasonOf({ code, details }: ToolError): string | undefined {
  if (code === "ENCODING") return String(details.reason);
  if (code === "TOO_LARGE") return "too large";
  if (code === "TOOL_UNAVAILABLE") return "the reader is missing";
  return code === "TIMEOUT" ? "too slow to read" : undefined;
}
