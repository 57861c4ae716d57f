// Works out a table's separator and header from its first rows.
import { ToolError } from "../../base/errors.ts";
import { andMore } from "../../base/wording.ts";
import { clipChars } from "../clip.ts";
import { lineNumbersAt } from "../positions.ts";
import { findRows, type Span, valuesOf } from "./rows.ts";

/** In a tie the first wins. The comma is last because it is the commonest inside values. */
const SEPARATORS = ["\t", ";", "|", ","];
const SAMPLE = { rows: 100, characters: 1024 * 1024 };
const COLUMNS_NAMED = 40;

export interface Layout {
  separator: string;
  columns: string[];
  headerLine: number;
  /** The line after the header. */
  firstRowLine: number;
}

interface Reading {
  separator: string;
  rows: (Span & { values: string[] })[];
  /** The commonest number of fields. */
  width: number;
  /** The share of the rows that have several fields, with a little more for those that have `width`. */
  fit: number;
}

export function layoutOf(text: string, name: string): Layout {
  const sample = text.slice(0, SAMPLE.characters);
  const { separator, rows } = bestReading(sample, name);
  // A title fills fewer columns than the rows do, even where a spreadsheet has padded it with separators.
  const filled = rows.map(({ values }) => values.findLastIndex((value) => value.trim() !== "") + 1);
  const usual = commonest(filled.filter((count) => count > 1)) ?? 1;
  const header = rows[filled.findIndex((count) => count >= usual)];
  if (!header) return { separator, columns: [], headerLine: 1, firstRowLine: 1 };
  const [headerLine, lastLine] = lineNumbersAt(sample, [header.start, header.end]);
  return { separator, columns: header.values, headerLine, firstRowLine: lastLine + 1 };
}

function bestReading(sample: string, name: string): Reading {
  // Excel's way to name the separator.
  const declared = /^"?sep=([^"\w\n\u0080-\uffff])"?\n/i.exec(sample)?.[1];
  if (declared) return read(sample, declared);
  const readings = SEPARATORS.map((separator) => read(sample, separator));
  const [best] = readings.filter(({ fit }) => fit > 0.5).sort((a, b) => b.fit - a.fit || b.width - a.width);
  return best ?? readings[/\.tsv$/i.test(name) ? 0 : SEPARATORS.length - 1];
}

function read(sample: string, separator: string): Reading {
  const spans = findRows(sample, separator, SAMPLE.rows).rows;
  const rows = Array.from(valuesOf(sample, spans, separator), (values, index) => ({ ...spans[index], values }));
  const widths = rows.map(({ values }) => values.length).filter((count) => count > 1);
  const width = commonest(widths) ?? 1;
  const regular = widths.filter((count) => count === width).length;
  return { separator, rows, width, fit: (widths.length + regular / 2) / Math.max(rows.length, 1) };
}

/** In a tie, the largest. */
function commonest(numbers: number[]): number | undefined {
  const groups = [...Map.groupBy(numbers, (number) => number)];
  return groups.sort(([a, ofA], [b, ofB]) => ofB.length - ofA.length || b - a)[0]?.[0];
}

/** The index of the column with this header, or else this number. Throws VALIDATION or AMBIGUOUS. */
export function columnIndex({ columns, headerLine }: Layout, wanted: string): number {
  const loose = (name: string): string => name.normalize().replace(/\s+/g, " ").trim().toLowerCase();
  for (const form of [String, loose]) {
    const found = columns.flatMap((name, index) => form(name) === form(wanted) ? [index] : []);
    if (found.length === 1) return found[0];
    if (found.length === 0) continue;
    const message = `Columns ${found.map((index) => index + 1).join(" and ")} have the header ${quoted(wanted)}.`;
    throw new ToolError("AMBIGUOUS", message, "Pass the number of one of them as column.");
  }
  if (/^[1-9]\d*$/.test(wanted) && Number(wanted) <= columns.length) return Number(wanted) - 1;
  const names = andMore(columns.slice(0, COLUMNS_NAMED).map(quoted), columns.length) || "nothing";
  throw new ToolError(
    "VALIDATION",
    `There is no column ${quoted(wanted)}. The header, on line ${headerLine}, has ${names}.`,
    "Pass one of those as column, or its number from 1.",
  );
}

export function quoted(value: string): string {
  return JSON.stringify(value.length > 60 ? `${clipChars(value, 60)}…` : value);
}
