// Splits a table's text into rows and fields, with their offsets. The text is a view: every line ends in LF.
import { Buffer } from "node:buffer";
import { parse } from "csv-parse/sync";
import { escapeRegex } from "../caller_regex.ts";

/** Offsets in the text. `end` is exclusive. A field's range has its quotes, and a row's leaves out its line end. */
export interface Span {
  start: number;
  end: number;
}

export interface Field extends Span {
  value: string;
  isQuoted: boolean;
}

export interface Rows {
  /** Blank lines are left out. */
  rows: Span[];
  /** The start of a last row in which a quote is never closed. */
  openAt?: number;
}

/** Finds only where rows end. That is far quicker than parsing, so a caller can pass over rows of no interest. */
export function findRows(text: string, separator: string, limit = Infinity): Rows {
  const mark = escapeRegex(separator);
  const field = `(?:(?:"[^"]*(?:""[^"]*)*"(?!")|[^"${mark}\\n])[^${mark}\\n]*)?`;
  const row = new RegExp(`${field}(?:${mark}${field})*(?=\\n|$)`, "y");
  const rows: Span[] = [];
  for (let start = 0; start < text.length && rows.length < limit; start = row.lastIndex + 1) {
    row.lastIndex = start;
    if (!row.test(text)) return { rows, openAt: start };
    if (row.lastIndex > start) rows.push({ start, end: row.lastIndex });
  }
  return { rows };
}

/** A quote inside an unquoted value is plain text, as it is to a spreadsheet. */
const DIALECT = { record_delimiter: "\n", relax_quotes: true, relax_column_count: true };
const ROWS_AT_ONCE = 2000;

/** The values of each of `rows`. */
export function* valuesOf(text: string, rows: readonly Span[], delimiter: string): Generator<string[]> {
  for (let first = 0; first < rows.length; first += ROWS_AT_ONCE) {
    yield* parse(joined(text, rows.slice(first, first + ROWS_AT_ONCE)), { ...DIALECT, delimiter });
  }
}

/** The fields of each of `rows`. */
export function* fieldsOf(text: string, rows: readonly Span[], delimiter: string): Generator<Field[]> {
  for (let first = 0; first < rows.length; first += ROWS_AT_ONCE) {
    const batch = rows.slice(first, first + ROWS_AT_ONCE);
    // The parser counts bytes. With one byte for each UTF-16 unit, those are offsets in the text.
    const ascii = Buffer.from(joined(text, batch).replace(/[\u0080-\uffff]/g, "x"), "latin1");
    const ends = parse(ascii, { ...DIALECT, delimiter, cast: (_, { bytes }) => bytes }) as unknown as number[][];
    let parsed = 0;
    for (const [index, row] of batch.entries()) {
      const inner = ends[index].slice(0, -1).map((end) => row.start + end - parsed);
      yield [...inner, row.end].map((end, at) => fieldAt(text, at === 0 ? row.start : inner[at - 1] + 1, end));
      parsed += row.end - row.start + 1;
    }
  }
}

function joined(text: string, rows: readonly Span[]): string {
  return `${rows.map(({ start, end }) => text.slice(start, end)).join("\n")}\n`;
}

function fieldAt(text: string, start: number, end: number): Field {
  const raw = text.slice(start, end);
  const isQuoted = raw.length > 1 && raw.startsWith('"') && raw.endsWith('"');
  return { start, end, isQuoted, value: isQuoted ? raw.slice(1, -1).replaceAll('""', '"') : raw };
}

/** A value as a field. It is quoted if `isQuoted`, or if it must be. */
export function asField(value: string, separator: string, isQuoted: boolean): string {
  return isQuoted || value.includes(separator) || /["\r\n]/.test(value) ? `"${value.replaceAll('"', '""')}"` : value;
}
