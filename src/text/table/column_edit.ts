// Finds the edits that change the values of one column.
import { defineTask } from "../../threads/task.ts";
import { SIMPLER_REGEX } from "../caller_regex.ts";
import { type PackedEdits, packEdits } from "../edit/packed_edits.ts";
import { type RegexRequest, replacerOf } from "../edit/regex_replace.ts";
import type { Edit } from "../edit/splicer.ts";
import { type LineRange, spanOfLines } from "../edit/within_lines.ts";
import { asField, fieldsOf, findRows } from "./rows.ts";

/** Texts are in the view's form. `holds` is a text without which a row cannot match. */
export type ValueChange =
  | { kind: "whole"; oldValue: string; newValue: string; ignoreCase?: boolean }
  | { kind: "inside"; request: RegexRequest; holds?: string };

export interface ColumnEditInput {
  /** It starts with a whole row. */
  text: string;
  separator: string;
  column: number;
  /** The header's number of fields. */
  width: number;
  /** Only rows that start on these lines count. */
  lines: LineRange;
  change: ValueChange;
}

/** Each remark has the offsets of the rows that it is about. */
export type Remarks = Record<"formula" | "similar" | "ragged", number[]>;

export interface ColumnEdits {
  edits: PackedEdits;
  count: number;
  remarks: Remarks;
  /** As in `Rows`. */
  openAt?: number;
}

export const editColumn = defineTask({
  name: "edit_column",
  hint: SIMPLER_REGEX,
  size: ({ text }: ColumnEditInput) => text.length,
  mayRunAway: true,
  place: (input: ColumnEditInput) => input.change.kind === "whole" ? undefined : "worker",
  run({ text, separator, column, width, lines, change }): ColumnEdits {
    const { rows, openAt } = findRows(text, separator);
    const span = spanOfLines(text, lines);
    const mayMatch = prefilterOf(change);
    const candidates = rows.filter(({ start, end }) =>
      start >= span.start && start < span.end && mayMatch(text.slice(start, end))
    );
    const replace = change.kind === "whole" ? wholeReplacer(change) : replacerOf(change.request);
    const remarks: Remarks = { formula: [], similar: [], ragged: [] };
    const edits: Edit[] = [];
    for (const fields of fieldsOf(text, candidates, separator)) {
      const rowStart = fields[0].start;
      const field = fields.at(column);
      const value = field && replace(field.value);
      const mayBeShifted = fields.length < width || fields.slice(width).some((extra) => extra.value !== "");
      if (mayBeShifted && fields.some((any) => replace(any.value) !== undefined)) remarks.ragged.push(rowStart);
      if (!field) continue;
      if (value === undefined) {
        if (change.kind === "whole" && loosely(field.value) === loosely(change.oldValue)) {
          remarks.similar.push(rowStart);
        }
        continue;
      }
      if (runsAsFormula(value) && !runsAsFormula(field.value)) remarks.formula.push(rowStart);
      // A row of one empty field would be a blank line, which readers skip.
      const isQuoted = field.isQuoted || (value === "" && fields.length === 1);
      const written = value === field.value ? text.slice(field.start, field.end) : asField(value, separator, isQuoted);
      edits.push({ start: field.start, end: field.end, text: written });
    }
    return { edits: packEdits(edits), count: edits.length, remarks, openAt };
  },
});

function wholeReplacer(change: ValueChange & { kind: "whole" }): (value: string) => string | undefined {
  const fold = folding(change.ignoreCase);
  const sought = fold(change.oldValue);
  return (value) => fold(value) === sought ? change.newValue : undefined;
}

function prefilterOf(change: ValueChange): (row: string) => boolean {
  const needed = change.kind === "whole" ? loosely(change.oldValue) : change.holds ?? "";
  const fold = (text: string): string => (/[^ -~]/.test(text) ? text.normalize("NFKC") : text).toUpperCase();
  // A quote is doubled in the file.
  const piece = fold(needed.split('"')[0]);
  return (row) => fold(row).includes(piece);
}

function folding(ignoreCase = false): (text: string) => string {
  return (text) => ignoreCase ? text.normalize().toUpperCase() : text.normalize();
}

/** What is the same in values that a person would call the same. Quotes that follow a blank are part of the value. */
function loosely(value: string): string {
  return value.normalize("NFKC").toUpperCase().trim().replace(/^"(.*)"$/s, "$1").replace(/(?<=.)\.$/, "");
}

/** A signed number is not a formula. */
function runsAsFormula(value: string): boolean {
  return /^\s*[=@+-]./s.test(value) && !/^\s*[+-][\d., ]+(e[+-]?\d+)?%?$/i.test(value);
}
