// Writes sheets of any format. Each row is one line, with a tab between its cells: `A1: Name<TAB>B1 (hidden): 12`.
import { ToolError } from "../../../base/errors.ts";
import { clipChars } from "../../../text/clip.ts";
import { type CellAddress, cellName } from "../cells.ts";
import type { OutlineEntry, Selection, TextWriter } from "../document_text.ts";
import { type CellRange, selectedCells } from "../selection.ts";

export interface Cell extends CellAddress {
  text: string;
  isHidden?: boolean;
  /** The last cell of the merged block that this one starts. */
  mergedTo?: string;
  isComment?: boolean;
}

export class SheetWriter {
  readonly range: CellRange;
  readonly #names: string[] = [];
  #hasFoundSheet = false;
  #sheet?: { entry: OutlineEntry; title: string; lastColumn: number; lastRow: number };

  constructor(private readonly out: TextWriter, private readonly selection: Selection) {
    this.range = selectedCells(selection.range);
  }

  /** Starts a sheet, unless another was asked for. Says whether it did. */
  begin(name: string, isHidden: boolean): boolean {
    this.#names.push(name);
    const wanted = this.selection.sheet;
    if (wanted !== undefined && wanted.trim().toLowerCase() !== name.trim().toLowerCase()) return false;
    const entry = this.out.section("sheet", `sheet "${name}"`, isHidden ? "(hidden)" : "");
    this.#sheet = { entry, title: entry.name, lastColumn: 0, lastRow: 0 };
    this.#hasFoundSheet = true;
    return true;
  }

  wantsRow(row: number): boolean {
    return row >= this.range.first.row && row <= this.range.last.row;
  }

  /** Writes those of the cells that have text and are in the range. */
  row(cells: Cell[]): void {
    const { first, last } = this.range;
    const shown = cells.filter(({ row, column, text }) =>
      this.wantsRow(row) && column >= first.column && column <= last.column && text.trim()
    );
    if (shown.length === 0) return;
    this.out.write(shown.map(cellText).join("\t"));
    const sheet = this.#sheet!;
    sheet.lastColumn = Math.max(sheet.lastColumn, shown.at(-1)!.column);
    sheet.lastRow = Math.max(sheet.lastRow, shown[0].row);
    sheet.entry.name = `${sheet.title}, to ${cellName({ column: sheet.lastColumn, row: sheet.lastRow })}`;
  }

  /** Writes text that is in no cell, such as a text box. A range leaves it out. */
  aside(lines: string[]): void {
    for (const line of this.selection.range ? [] : lines) this.out.paragraph(line.replaceAll("\t", " "));
  }

  /** Throws NOT_FOUND if the sheet that was asked for never came. */
  finish(): void {
    if (this.#hasFoundSheet || this.selection.sheet === undefined) return;
    const names = clipChars(this.#names.map((name) => JSON.stringify(name)).join(", "), 600);
    throw new ToolError("NOT_FOUND", `There is no sheet "${this.selection.sheet}".`, `Its sheets are ${names}.`);
  }
}

function cellText(cell: Cell): string {
  const marks = [cell.isComment && "comment", cell.isHidden && "hidden", cell.mergedTo && `merged to ${cell.mergedTo}`];
  const label = marks.filter(Boolean).join(", ");
  return `${cellName(cell)}${label && ` (${label})`}: ${cell.text.trim().replace(/[\t\r\n]+/g, " ")}`;
}
