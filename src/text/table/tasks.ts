// Surveys a table, and checks that an edit has kept its shape.
import { defineTask, totalLength } from "../../threads/task.ts";
import { lineNumbersAt } from "../positions.ts";
import { layoutOf } from "./layout.ts";
import { findRows, type Span, valuesOf } from "./rows.ts";

const HINT = "Work on a smaller part of the table.";

export interface Survey {
  rows: number;
  /** For each column, how often each value occurs in the rows that were sampled. */
  values: Map<string, number>[];
  sampled: number;
  /** The offsets of the sampled rows that have not `width` fields. */
  ragged: number[];
  openAt?: number;
}

interface SurveyInput {
  text: string;
  separator: string;
  width: number;
  /** The offset at which rows start to count. */
  from: number;
  /** How many rows have their values counted. */
  sample: number;
}

export const surveyTable = defineTask({
  name: "survey_table",
  hint: HINT,
  size: ({ text }: SurveyInput) => text.length,
  run({ text, separator, width, from, sample }): Survey {
    const found = findRows(text, separator);
    const isEmpty = ({ start, end }: Span): boolean =>
      text[start] === separator && text.slice(start, end).replaceAll(separator, "") === "";
    const rows = found.rows.filter((row) => row.start >= from && !isEmpty(row));
    const values = Array.from({ length: width }, () => new Map<string, number>());
    const ragged: number[] = [];
    let sampled = 0;
    for (const row of valuesOf(text, rows.slice(0, sample), separator)) {
      if (row.length !== width) ragged.push(rows[sampled].start);
      row.slice(0, width).forEach((value, column) => values[column].set(value, (values[column].get(value) ?? 0) + 1));
      sampled++;
    }
    return { rows: rows.length, values, sampled, ragged, openAt: found.openAt };
  },
});

/** What an edit has broken, as the end of a sentence. Faults that the table already had do not count. */
export const checkTable = defineTask({
  name: "check_table",
  hint: HINT,
  size: ({ texts }: { name: string; texts: string[] }) => totalLength(texts),
  run({ name, texts }): string | undefined {
    const [before, after] = texts.map((text) => text.replace(/\r\n?/g, "\n"));
    const { separator, columns, headerLine } = layoutOf(before, name);
    if (columns.length === 0) return undefined;
    const [old, next] = [before, after].map((text) => findRows(text, separator));
    const lineOf = (offset: number): number => lineNumbersAt(after, [offset])[0];
    if (next.openAt !== undefined && old.openAt === undefined) {
      return `a quote in the row on line ${lineOf(next.openAt)} is never closed`;
    }
    const known = new Set(old.rows.map(({ start, end }) => before.slice(start, end)));
    const changed = next.rows.map((row, index) => ({ ...row, index }))
      .filter(({ start, end }) => !known.has(after.slice(start, end)));
    const isSameCount = old.rows.length === next.rows.length;
    const widthBefore = ({ index }: { index: number }): number | undefined =>
      isSameCount ? valuesOf(before, [old.rows[index]], separator).next().value?.length : undefined;
    let done = 0;
    for (const values of valuesOf(after, changed, separator)) {
      const row = changed[done++];
      // The parser keeps the opening quote of a value whose closing one is followed by more text.
      const runsOn = values.some((value) => value.startsWith('"') && value.includes("\n"));
      if (runsOn && !isSameCount) {
        return `a quote in the row on line ${lineOf(row.start)} is closed only in a later row`;
      }
      if (values.length === columns.length || values.length === widthBefore(row)) continue;
      const line = lineOf(row.start);
      if (line < headerLine && values.length === 1) continue;
      return `the number of fields on line ${line} is ${values.length}, and the table had ${columns.length} columns`;
    }
  },
});
