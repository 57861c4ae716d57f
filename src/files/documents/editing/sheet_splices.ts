// The splices of one worksheet: cells that are set, and formulas that lose their saved values.
import { type CellAddress, cellName } from "../cells.ts";
import { type CellContent, cellXml } from "../writing/cell_xml.ts";
import { element, escapeXml, prefixOf, type Splice } from "../writing/markup.ts";
import { child } from "../xml.ts";
import { parseArea } from "./references.ts";
import { type Cell, endOfRows, type FormulaCell, type SheetScan } from "./sheet_scan.ts";

export interface Target extends CellAddress {
  content: CellContent;
}

/** Each cell keeps its style. A new one takes its row's or its column's. */
export function setCells(xml: string, scan: SheetScan, targets: readonly Target[]): Splice[] {
  const end = endOfRows(xml);
  const prefix = end.qualifiedName.replace("sheetData", "");
  const columnStyle = (column: number): string | undefined =>
    scan.columns.find(({ attributes: { min, max } }) => column >= Number(min) && column <= Number(max))?.attributes
      .style;
  const render = (target: Target, s: string | undefined): string =>
    cellXml({ r: cellName(target), s }, target.content, prefix);
  const insert = (at: number, text: string): Splice => ({ start: at, end: at, text });
  const splices: Splice[] = [];
  let lastRows = "";
  const inOrder = targets.toSorted((a, b) => a.row - b.row || a.column - b.column);
  for (const [number, inRow] of Map.groupBy(inOrder, ({ row }) => row)) {
    const row = scan.rows.get(number);
    const rowStyle = ["1", "true"].includes(row?.node.attributes.customFormat ?? "")
      ? row!.node.attributes.s
      : undefined;
    const renderNew = (target: Target): string => render(target, rowStyle ?? columnStyle(target.column));
    if (!row || row.cells.length === 0) {
      const text = element(`${prefix}row`, { r: number, ...row?.node.attributes }, inRow.map(renderNew).join(""));
      if (row) splices.push({ start: row.node.start, end: row.node.end, text });
      else if (scan.gaps.has(number)) splices.push(insert(scan.gaps.get(number)!, text));
      else lastRows += text;
      continue;
    }
    for (const target of inRow) {
      const next = row.cells.find(({ column }) => column >= target.column);
      if (next?.column !== target.column) {
        splices.push(insert(next?.node.start ?? row.cells.at(-1)!.node.end, renderNew(target)));
      } else splices.push({ start: next.node.start, end: next.node.end, text: render(target, next.node.attributes.s) });
    }
  }
  if (end.isSelfClosing) splices.push({ ...end, text: element(end.qualifiedName, {}, lastRows) });
  else splices.push(insert(end.start, lastRows));
  return [...splices, ...growDimension(scan, targets)];
}

/** Some programs read only the area that a sheet says it uses. */
function growDimension({ dimension }: SheetScan, targets: readonly Target[]): Splice[] {
  if (!dimension?.attributes.ref) return [];
  const { first, last } = parseArea(dimension.attributes.ref);
  const corner = (pick: (a: number, b: number) => number, from: CellAddress): string =>
    cellName(
      targets.reduce((a: CellAddress, b) => ({ column: pick(a.column, b.column), row: pick(a.row, b.row) }), from),
    );
  const ref = `${corner(Math.min, first)}:${corner(Math.max, last)}`;
  return [{ start: dimension.start, end: dimension.end, text: element(dimension.qualifiedName, { ref }) }];
}

/** Rewrites a formula's cell. `standsAlone` gives it its own copy of a shared formula. */
export function rewriteFormula(
  xml: string,
  cell: FormulaCell,
  { isStale, standsAlone }: { isStale: boolean; standsAlone: boolean },
): Splice[] {
  const f = child(cell.node, "f")!;
  const formula = standsAlone ? element(`${prefixOf(f)}f`, {}, escapeXml(cell.formula)) : xml.slice(f.start, f.end);
  if (!isStale) return standsAlone ? [{ start: f.start, end: f.end, text: formula }] : [];
  return [withoutValue(cell, formula), ...cell.array?.cells.map((other) => withoutValue(other, "")) ?? []];
}

function withoutValue({ node: { start, end, qualifiedName, attributes } }: Cell, formula: string): Splice {
  return { start, end, text: element(qualifiedName, { ...attributes, t: undefined, vm: undefined }, formula) };
}
