// What every reader gives, and the writer that they build it with.
import { cancelled } from "../../base/errors.ts";
import { LIMITS } from "../../base/limits.ts";
import { pastLimit } from "./failures.ts";
import type { DocumentFormat } from "./formats.ts";

/** The part of a document that the caller asked for. */
export interface Selection {
  /** Pages of a PDF or slides, such as "1-5,9". */
  pages?: string;
  sheet?: string;
  /** Cells, such as "A1:D50". */
  range?: string;
}

export interface OutlineEntry {
  kind: "page" | "heading" | "sheet" | "slide" | "cell" | "part";
  name: string;
  /** From 1. */
  level: number;
  line: number;
}

export interface DocumentText {
  /** What the bytes are, which is not always what the name says. */
  format: DocumentFormat;
  /** Every line ends in LF. */
  text: string;
  outline: OutlineEntry[];
  /** Where each stretch of lines is, such as "page 3", in order. A mark is a line of ours, not of the document. */
  places: { line: number; place: string; isMark: boolean }[];
  /** What the text lacks. */
  notes: string[];
  /** Set for a PDF with pages that are scans, or blank. */
  hasPagesWithoutText: boolean;
}

export class TextWriter {
  readonly notes: string[] = [];
  hasPagesWithoutText = false;
  readonly #lines: string[] = [];
  readonly #outline: OutlineEntry[] = [];
  readonly #places: DocumentText["places"] = [];
  #length = 0;

  /** @param shouldStop Asked at each section, so that a long document can be given up between its pages. */
  constructor(private readonly shouldStop: () => boolean) {}

  /** Adds text, which may have several lines. */
  write(text: string): void {
    this.#length += text.length + 1;
    if (this.#length > LIMITS.documentText.value) {
      throw pastLimit("The document's text", LIMITS.documentText, "Read a part of it, with pages, sheet or range.");
    }
    for (const line of text.split(/\r\n?|\n/)) this.#lines.push(line);
  }

  /** Adds text unless it is blank. */
  paragraph(text: string): void {
    if (text.trim()) this.write(text.trimEnd());
  }

  /** Starts a page, a sheet or the like with a mark. `detail` follows the place in the mark and in the outline. */
  section(kind: OutlineEntry["kind"], place: string, detail = ""): OutlineEntry {
    if (this.shouldStop()) throw cancelled();
    const name = oneLine(`${place} ${detail}`);
    const line = this.#lines.length + 1;
    const entry = { kind, name, level: 1, line };
    this.#outline.push(entry);
    this.#places.push({ line, place, isMark: true });
    this.write(`--- ${name} ---`);
    return entry;
  }

  /** Adds a heading, and makes it the place of what follows. */
  heading(level: number, title: string): void {
    const name = oneLine(title);
    if (!name) return;
    this.#places.push({ line: this.#lines.length + 1, place: `under "${name.slice(0, 80)}"`, isMark: false });
    this.listInOutline(level, name);
    this.write(`${"#".repeat(level)} ${name}`);
  }

  /** Lists a line in the outline, by default the next. */
  listInOutline(level: number, name: string, line = this.#lines.length + 1): void {
    this.#outline.push({ kind: "heading", name: oneLine(name), level, line });
  }

  finish(format: DocumentFormat): DocumentText {
    const text = [...this.#lines, ""].join("\n").toWellFormed();
    const { notes, hasPagesWithoutText } = this;
    return { format, text, outline: this.#outline, places: this.#places, notes, hasPagesWithoutText };
  }
}

export function oneLine(text: string): string {
  return text.replace(/\s+/g, " ").trim();
}

/** A table's row as one line. Empty if all its cells are. */
export function tableRow(cells: string[]): string {
  const texts = cells.map(oneLine);
  return texts.some(Boolean) ? `| ${texts.join(" | ")} |` : "";
}
