import { type CellAddress, columnName, columnNumber, parseCell } from "../cells.ts";
import type { Selection, TextWriter } from "../document_text.ts";
import { damaged } from "../failures.ts";
import { OfficePackage } from "../office_package.ts";
import {
  child,
  children,
  descendants,
  eachElement,
  prefixedAttribute,
  type Tag,
  textOf,
  type XmlElement,
} from "../xml.ts";
import { drawingLines } from "./drawings.ts";
import { builtInFormat, shownNumber } from "./number_formats.ts";
import { type Cell, SheetWriter } from "./sheet_writer.ts";

/** What the cells of every sheet refer to. */
interface Workbook {
  strings: string[];
  /** The number format of each style. */
  formats: (string | undefined)[];
  countsFrom1904: boolean;
}

/** The first cell of each shared formula, by its `si`. */
type SharedFormulas = Map<string, CellAddress & { formula: string }>;

const isSet = (value: string | undefined): boolean => value === "1" || value === "true";

export function readXlsx(bytes: Uint8Array, out: TextWriter, selection: Selection): void {
  const sheets = new SheetWriter(out, selection);
  const file = new OfficePackage(bytes);
  const main = file.mainPart;
  const root = file.xml(main);
  const workbook: Workbook = {
    strings: [],
    formats: file.related(main, "styles").flatMap((part) => numberFormats(file.xml(part))),
    countsFrom1904: isSet(child(root, "workbookPr")?.attributes.date1904),
  };
  for (const part of file.related(main, "sharedStrings")) {
    eachElement(file.text(part), ({ name }) => name === "si", (item) => workbook.strings.push(richText(item)));
  }
  const targets = file.targets(main);
  for (const sheet of children(child(root, "sheets"), "sheet")) {
    const { name, state = "visible" } = sheet.attributes;
    if (!sheets.begin(name, state !== "visible")) continue;
    const id = prefixedAttribute(sheet, "id");
    // A macro module is listed as a sheet, and has no part.
    if (!id) continue;
    const part = targets.get(id);
    if (!part) throw damaged(`its sheet "${name}" is missing`);
    writeRows(file.text(part), workbook, sheets);
    for (const comment of file.related(part, "comments").flatMap((it) => descendants(file.xml(it), "comment"))) {
      const address = parseCell(comment.attributes.ref);
      if (address) sheets.row([{ ...address, text: richText(child(comment, "text")), isComment: true }]);
    }
    const boxes = file.related(part, "drawing").flatMap((drawing) => drawingLines(file.xml(drawing)));
    sheets.aside(boxes.map((line) => `[text box] ${line}`));
  }
  sheets.finish();
}

function numberFormats(styles: XmlElement): (string | undefined)[] {
  const own = new Map(children(child(styles, "numFmts")).map(({ attributes: it }) => [it.numFmtId, it.formatCode]));
  return children(child(styles, "cellXfs")).map(({ attributes: { numFmtId } }) =>
    own.get(numFmtId) ?? builtInFormat(Number(numFmtId))
  );
}

/** Leaves out the phonetic runs, which repeat Japanese text as it is spoken. */
function richText(item: XmlElement | undefined): string {
  const pieces = children(item).map((it) => it.name === "t" ? it : it.name === "r" ? child(it, "t") : "");
  return unescaped(pieces.map(textOf).join(""));
}

function unescaped(text: string): string {
  return text.replace(/_x([\da-f]{4})_/gi, (_, code) => String.fromCharCode(parseInt(code, 16)));
}

function writeRows(xml: string, workbook: Workbook, sheets: SheetWriter): void {
  // Merged blocks are listed after the rows, which are written as they come.
  const merges = xml.slice(Math.max(0, xml.lastIndexOf("sheetData>"))).matchAll(/mergeCell ref=["'](\w+):(\w+)/g);
  const mergedTo = new Map(merges.map(([, first, last]) => [first, last]));
  const hiddenColumns: { min: number; max: number }[] = [];
  const shared: SharedFormulas = new Map();
  let row = 0;

  const isWanted = ({ name, attributes }: Tag): boolean => {
    if (name === "col" && isSet(attributes.hidden)) hiddenColumns.push({ min: +attributes.min, max: +attributes.max });
    return name === "row";
  };
  eachElement(xml, isWanted, (element) => {
    row = Number(element.attributes.r ?? row + 1);
    const cells: Cell[] = [];
    let column = 0;
    for (const cell of children(element, "c")) {
      column = parseCell(cell.attributes.r ?? "")?.column ?? column + 1;
      const formula = child(cell, "f");
      if (formula?.attributes.si && textOf(formula)) {
        shared.set(formula.attributes.si, { row, column, formula: textOf(formula) });
      }
      if (!sheets.wantsRow(row)) continue;
      const text = savedValue(cell, workbook) ?? (formula ? `=${formulaAt({ row, column }, formula, shared)}` : "");
      const isHidden = isSet(element.attributes.hidden) ||
        hiddenColumns.some(({ min, max }) => column >= min && column <= max);
      cells.push({ row, column, text, isHidden, mergedTo: mergedTo.get(cell.attributes.r) });
    }
    sheets.row(cells);
  }, () => row > sheets.range.last.row);
}

function savedValue(cell: XmlElement, { strings, formats, countsFrom1904 }: Workbook): string | undefined {
  const { t: type = "n", s: style = 0 } = cell.attributes;
  if (child(cell, "is")) return richText(child(cell, "is"));
  const saved = child(cell, "v");
  const value = textOf(saved);
  if (!saved || (value === "" && type !== "str")) return undefined;
  if (type === "s") return strings[Number(value)];
  if (type === "b") return isSet(value) ? "TRUE" : "FALSE";
  if (type !== "n" || !Number.isFinite(Number(value))) return unescaped(value);
  return shownNumber(Number(value), formats[Number(style)], countsFrom1904);
}

/** A shared formula is stored once. In the other cells its relative references move with the cell. */
function formulaAt(at: CellAddress, element: XmlElement, shared: SharedFormulas): string {
  const origin = shared.get(element.attributes.si);
  if (textOf(element) || !origin) return textOf(element);
  const quotedOrReference = /"[^"]*"|'[^']*'|(?<![\w.])(\$?)([A-Z]{1,3})(\$?)(\d+)(?![\w(!])/g;
  return origin.formula.replace(quotedOrReference, (found, fixedColumn, column, fixedRow, row) => {
    if (!column) return found;
    return (fixedColumn ? `$${column}` : columnName(columnNumber(column) + at.column - origin.column)) +
      (fixedRow ? `$${row}` : Number(row) + at.row - origin.row);
  });
}
