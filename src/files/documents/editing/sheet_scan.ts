// One pass over a worksheet, which keeps only what an edit needs: formulas, the edited rows, and the layout.
import { type CellAddress, parseCell } from "../cells.ts";
import { damaged } from "../failures.ts";
import { child, children, eachElement, textOf, type XmlElement } from "../xml.ts";
import { type Area, contains, moveFormula, parseArea } from "./references.ts";

export interface Cell extends CellAddress {
  node: XmlElement;
}

export interface FormulaCell extends Cell {
  /** As it reads in this cell, even if it is stored in another one that shares it. */
  formula: string;
  /** The id of the formula that it shares. */
  sharedId?: string;
  /** For an array formula or a data table: the area that it fills, and the other cells there. */
  array?: { area: Area; cells: Cell[] };
}

export interface SheetScan {
  formulas: FormulaCell[];
  /** The wanted rows that exist. */
  rows: Map<number, { node: XmlElement; cells: Cell[] }>;
  /** Where each wanted row that is missing belongs, if that is before another row. */
  gaps: Map<number, number>;
  merged: Area[];
  columns: XmlElement[];
  dimension?: XmlElement;
}

export function scanSheet(xml: string, wantedRows: readonly number[]): SheetScan {
  const scan: SheetScan = { formulas: [], rows: new Map(), gaps: new Map(), merged: [], columns: [] };
  const wanted = [...new Set(wantedRows)].sort((a, b) => b - a);
  const shared = new Map<string, FormulaCell>();
  let arrays: NonNullable<FormulaCell["array"]>[] = [];
  let row = 0;

  function noteFormula(cell: Cell, f: XmlElement): void {
    const { t: type, si: sharedId, ref } = f.attributes;
    const found: FormulaCell = { ...cell, formula: textOf(f), sharedId: type === "shared" ? sharedId : undefined };
    const original = found.sharedId === undefined || found.formula ? undefined : shared.get(sharedId);
    if (original) found.formula = moveFormula(original.formula, original, cell);
    else if (found.sharedId !== undefined && ref) shared.set(sharedId, found);
    if (ref && (type === "array" || type === "dataTable")) {
      found.array = { area: parseArea(ref), cells: [] };
      arrays.push(found.array);
    }
    scan.formulas.push(found);
  }

  function noteRow(node: XmlElement): void {
    row = Number(node.attributes.r ?? row + 1);
    arrays = arrays.filter(({ area }) => area.last.row >= row);
    let column = 0;
    const cells = children(node, "c").map((node): Cell => {
      column = parseCell(node.attributes.r ?? "")?.column ?? column + 1;
      return { node, column, row };
    });
    for (const cell of cells) {
      const [f, array] = [child(cell.node, "f"), arrays.find(({ area }) => contains(area, cell))];
      if (array) array.cells.push(cell);
      else if (f) noteFormula(cell, f);
    }
    while (wanted.at(-1)! < row) scan.gaps.set(wanted.pop()!, node.start);
    if (wanted.at(-1) === row) scan.rows.set(wanted.pop()!, { node, cells });
  }

  eachElement(xml, ({ name }) => ["row", "mergeCell", "col", "dimension"].includes(name), (node) => {
    // The anchors of shapes have a row and a col too, with another prefix and no attributes.
    if (node.qualifiedName.startsWith("xdr:")) return;
    if (node.name === "row") noteRow(node);
    else if (node.name === "col") scan.columns.push(node);
    else if (node.name === "dimension") scan.dimension = node;
    else scan.merged.push(parseArea(node.attributes.ref));
  });
  return scan;
}

/** The tag that ends the rows. It is also the one that starts them, if there are none. */
export function endOfRows(xml: string): { start: number; end: number; qualifiedName: string; isSelfClosing: boolean } {
  const tag = /<(?:\/((?:\w+:)?sheetData)\s*|((?:\w+:)?sheetData)\s*\/)>/.exec(xml);
  if (!tag) throw damaged("a sheet has no table of cells");
  return { start: tag.index, end: tag.index + tag[0].length, qualifiedName: tag[1] ?? tag[2], isSelfClosing: !tag[1] };
}
