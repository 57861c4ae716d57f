import { cellName } from "../cells.ts";
import type { Selection, TextWriter } from "../document_text.ts";
import { attribute, child, children, eachElement, type Tag, type XmlElement } from "../xml.ts";
import { Blocks, openPackage } from "./open_document.ts";
import { type Cell, SheetWriter } from "./sheet_writer.ts";

const LAST_COLUMN = 16_384;

const countOf = (tag: Tag, name: string): number => Number(attribute(tag, `number-${name}`) ?? 1);
const isHidden = (tag: Tag): boolean => (attribute(tag, "visibility") ?? "visible") !== "visible";

export function readOds(bytes: Uint8Array, out: TextWriter, selection: Selection): void {
  const sheets = new SheetWriter(out, selection);
  const hiddenStyles = new Set<string | undefined>();
  let sheet = { isWanted: false, rows: 0, hiddenColumns: [] as boolean[] };

  const isWanted = (tag: Tag): boolean => {
    if (tag.name === "table") {
      const isWanted = sheets.begin(attribute(tag, "name") ?? "", hiddenStyles.has(attribute(tag, "style-name") ?? ""));
      sheet = { isWanted, rows: 0, hiddenColumns: [] };
    } else if (tag.name === "table-column") {
      const count = Math.min(countOf(tag, "columns-repeated"), LAST_COLUMN);
      sheet.hiddenColumns.push(...Array(count).fill(isHidden(tag)));
    }
    return ["style", "table-row", "shapes", "dde-links"].includes(tag.name);
  };
  eachElement(openPackage(bytes).text("content.xml"), isWanted, (element) => {
    if (attribute(child(element, "table-properties"), "display") === "false") {
      hiddenStyles.add(attribute(element, "name"));
    }
    if (!sheet.isWanted) return;
    if (element.name === "shapes") sheets.aside(new Blocks().linesIn(element));
    if (element.name !== "table-row") return;
    const first = sheet.rows + 1;
    sheet.rows += countOf(element, "rows-repeated");
    const cells = cellsOf(element, first, sheet.hiddenColumns);
    // A sheet ends in one empty row that is repeated a million times.
    const last = cells.length > 0 ? Math.min(sheet.rows, sheets.range.last.row) : 0;
    for (let row = Math.max(first, sheets.range.first.row); row <= last; row++) {
      sheets.row(cells.map((cell) => ({ ...cell, row })));
    }
  });
  sheets.finish();
}

/** The cells that have text, with repeated ones expanded. */
function cellsOf(element: XmlElement, row: number, hiddenColumns: boolean[]): Cell[] {
  const cells: Cell[] = [];
  let next = 1;
  for (const cell of children(element)) {
    const first = next;
    next += countOf(cell, "columns-repeated");
    const text = valueOf(cell);
    const comment = new Blocks().linesIn(child(cell, "annotation")).join(" ");
    const [width, height] = [countOf(cell, "columns-spanned"), countOf(cell, "rows-spanned")];
    for (let column = first; text && column < next && column <= LAST_COLUMN; column++) {
      const mergedTo = width * height > 1 ? cellName({ column: column + width - 1, row: row + height - 1 }) : undefined;
      cells.push({ row, column, text, mergedTo, isHidden: isHidden(element) || hiddenColumns[column - 1] });
    }
    if (comment) cells.push({ row, column: first, text: comment, isComment: true });
  }
  return cells;
}

function valueOf(cell: XmlElement): string {
  const shown = children(cell).filter(({ name }) => name !== "annotation").flatMap((it) => new Blocks().linesOf(it));
  const saved = attribute(cell, "date-value") ?? (shown.length > 0 ? shown.join(" ") : attribute(cell, "value"));
  return saved ?? attribute(cell, "formula")?.replace(/^\w+:/, "") ?? "";
}
