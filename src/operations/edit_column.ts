// Changes the values of one column of a table, and no other byte.
import { ToolError } from "../base/errors.ts";
import type { TextBlock } from "../files/text_blocks.ts";
import { unpackEdits } from "../text/edit/packed_edits.ts";
import { type LineRange, linesFrom } from "../text/edit/within_lines.ts";
import { lineNumbersAt } from "../text/positions.ts";
import { editColumn, type Remarks, type ValueChange } from "../text/table/column_edit.ts";
import { columnIndex, type Layout, layoutOf, quoted } from "../text/table/layout.ts";
import { compute } from "../threads/compute.ts";
import type { Job } from "../threads/job.ts";
import type { BlockEditor, BlockEdits } from "./block_editor.ts";

export interface ColumnRequest {
  /** A header, or a number from 1. */
  column: string;
  change: ValueChange;
  /** Without `first`, rows start below the header. */
  lines: Partial<LineRange>;
}

const REMARKS: Record<keyof Remarks, string> = {
  formula: "New values that a spreadsheet would run as a formula",
  similar: "Values that were left because they differ in letter case, a full stop or blanks around them",
  ragged: "Rows that hold the text but have another number of fields than the header, so their columns may be shifted",
};

export class ColumnEditor implements BlockEditor {
  #table?: Layout & { index: number };
  readonly #remarks = new Map<keyof Remarks, { count: number; line: number }>();

  constructor(private readonly request: ColumnRequest, private readonly name: string, private readonly job: Job) {}

  async edit({ document, firstLine, isLast }: TextBlock): Promise<BlockEdits> {
    const { text } = document;
    const { separator, columns, firstRowLine, index } = this.#table ??= this.#findColumn(text);
    const { change, lines: { first = firstRowLine, last = Infinity } } = this.request;
    const lines = linesFrom({ first, last }, firstLine);
    const input = { text, separator, column: index, width: columns.length, lines, change };
    const { edits, count, remarks, openAt } = await compute(this.job, editColumn, input);
    const lineOf = (offset: number): number => firstLine - 1 + lineNumbersAt(text, [offset])[0];
    if (openAt !== undefined && isLast && lineOf(openAt) <= last) {
      const message = `A quote in the row on line ${lineOf(openAt)} is never closed, so the columns below are unknown.`;
      throw new ToolError("VALIDATION", message, "Close that quote first, with an edit that has no column.");
    }
    for (const [kind, rows] of Object.entries(remarks) as [keyof Remarks, number[]][]) {
      if (rows.length === 0) continue;
      const earlier = this.#remarks.get(kind) ?? { count: 0, line: lineOf(rows[0]) };
      this.#remarks.set(kind, { ...earlier, count: earlier.count + rows.length });
    }
    return { edits: unpackEdits(edits), count, unfinishedAt: isLast ? undefined : openAt };
  }

  remarks(): string[] {
    const found = Array.from(
      this.#remarks,
      ([kind, { count, line }]) => `${REMARKS[kind]}: ${count}, from line ${line}.`,
    );
    if (!this.#table || this.request.lines.first || !/^\d+$/.test(this.request.column)) return found;
    const { columns, index, headerLine } = this.#table;
    const header = `Line ${headerLine} was taken for the header, where column ${index + 1} is ${
      quoted(columns[index])
    }.`;
    return [`${header} If there is no header, pass start_line: 1.`, ...found];
  }

  noMatch(): ToolError {
    const message = [`No value in column ${quoted(this.request.column)} matches.`, ...this.remarks()].join(" ");
    const hint = 'old_text is a whole value, and pattern a part of one. read_file with mode: "outline" shows values.';
    return new ToolError("NO_MATCH", message, hint);
  }

  #findColumn(text: string): Layout & { index: number } {
    const layout = layoutOf(text, this.name);
    return { ...layout, index: columnIndex(layout, this.request.column) };
  }
}
