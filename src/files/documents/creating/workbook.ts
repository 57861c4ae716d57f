// A new Excel file from CSV, with one sheet.
import { Buffer } from "node:buffer";
import { CsvError, parse } from "csv-parse/sync";
import { ToolError } from "../../../base/errors.ts";
import { layoutOf } from "../../../text/table/layout.ts";
import { columnName } from "../cells.ts";
import { cellXml, SHEET } from "../writing/cell_xml.ts";
import { element } from "../writing/markup.ts";
import { officeFile, RELATIONSHIPS, SCHEMAS } from "./package.ts";

const NAMESPACES = { xmlns: `${SCHEMAS}/spreadsheetml/2006/main`, "xmlns:r": RELATIONSHIPS };
/** In characters. */
const WIDTH = { least: 9, most: 60, padding: 2 };
/** In points. */
const HEIGHT = { line: 15, most: 409 };
/** The least that Excel accepts, a second format that wraps text, and the default style that other readers expect. */
const STYLES = '<fonts><font><sz val="11"/><name val="Calibri"/></font></fonts>' +
  '<fills><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>' +
  "<borders><border/></borders><cellStyleXfs><xf/></cellStyleXfs>" +
  '<cellXfs><xf xfId="0"/><xf xfId="0" applyAlignment="1"><alignment wrapText="1"/></xf></cellXfs>' +
  '<cellStyles><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>';
const WRAPPED = "1";

export function workbookFromCsv(csv: string): Uint8Array {
  const widths: number[] = [];
  // As strings, the rows of a long sheet would take several times the memory.
  const rows: Uint8Array[] = [];
  eachRow(csv, (values) => {
    const number = rows.length + 1;
    if (number > SHEET.rows || values.length > SHEET.columns) {
      const message = `A sheet holds at most ${SHEET.rows} rows and ${SHEET.columns} columns.`;
      throw new ToolError("TOO_LARGE", message, "Keep it as a CSV file.");
    }
    const cells = values.map((value, at) => {
      widths[at] = Math.max(widths[at] ?? WIDTH.least, value.length + WIDTH.padding);
      const s = value.includes("\n") || value.length > WIDTH.most ? WRAPPED : undefined;
      return value && cellXml({ r: `${columnName(at + 1)}${number}`, s }, { value });
    });
    rows.push(Buffer.from(element("row", { r: number, ...heightOf(values) }, cells.join(""))));
  });
  const columns = widths.map((width, at) =>
    element("col", { min: at + 1, max: at + 1, width: Math.min(width, WIDTH.most), customWidth: 1 })
  ).join("");
  const head = `<worksheet xmlns="${NAMESPACES.xmlns}">${columns && element("cols", {}, columns)}<sheetData>`;
  const sheet = [Buffer.from(head), ...rows, Buffer.from("</sheetData></worksheet>")];
  const sheets = '<sheets><sheet name="Sheet1" sheetId="1" r:id="rId1"/></sheets>';
  return officeFile({
    name: "xl/workbook.xml",
    type: "spreadsheetml.sheet.main",
    xml: element("workbook", NAMESPACES, sheets),
  }, [
    { name: "xl/worksheets/sheet1.xml", type: "spreadsheetml.worksheet", xml: sheet },
    { name: "xl/styles.xml", type: "spreadsheetml.styles", xml: element("styleSheet", NAMESPACES, STYLES) },
  ]);
}

/** LibreOffice does not fit a row to its wrapped text on opening. */
function heightOf(values: readonly string[]): { ht?: number; customHeight?: number } {
  const linesIn = (value: string): number =>
    value.split("\n").reduce((sum, line) => sum + Math.max(1, Math.ceil(line.length / WIDTH.most)), 0);
  const lines = Math.max(...values.map(linesIn));
  return lines > 1 ? { ht: Math.min(lines * HEIGHT.line, HEIGHT.most), customHeight: 1 } : {};
}

function eachRow(csv: string, visit: (values: string[]) => void): void {
  const delimiter = layoutOf(csv.replaceAll("\r\n", "\n"), "").separator;
  try {
    parse(csv, {
      delimiter,
      record_delimiter: ["\r\n", "\n", "\r"],
      relax_column_count: true,
      relax_quotes: true,
      on_record: (values) => void visit(values),
    });
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    throw new ToolError(
      "VALIDATION",
      `The content is not CSV: ${error.message}.`,
      'Inside quotes, write a quote as "".',
    );
  }
}
