// Sets cells in an Excel file. Charts, pivot tables and every other part that no cell needs changed keep their bytes.
import { posix } from "node:path";
import { ToolError } from "../../../base/errors.ts";
import { counted } from "../../../base/wording.ts";
import { cellName, parseCell } from "../cells.ts";
import type { OfficePackage } from "../office_package.ts";
import { type CellContent, SHEET } from "../writing/cell_xml.ts";
import { applySplices, element, prefixOf } from "../writing/markup.ts";
import { child, children, parseXml, prefixedAttribute, textOf, type XmlElement } from "../xml.ts";
import type { PartChanges } from "./part_changes.ts";
import { contains, type DefinedNames, parseArea, type Read, readsOf } from "./references.ts";
import { unsafe } from "./refusal.ts";
import { scanSheet, type SheetScan } from "./sheet_scan.ts";
import { rewriteFormula, setCells, type Target } from "./sheet_splices.ts";
import { staleAmong } from "./staleness.ts";

export interface CellEdit {
  /** It may be absent if the workbook has one sheet. */
  sheet?: string;
  cell: string;
  content: CellContent;
}

interface Sheet {
  name: string;
  part: string;
  /** By address. */
  targets: Map<string, Target>;
}

export function editWorkbook(zip: OfficePackage, edits: readonly CellEdit[]): PartChanges {
  const workbookXml = zip.text(zip.mainPart);
  const workbook = parseXml(workbookXml);
  const names = definedNames(workbook);
  const sheets = withTargets(worksheets(zip, workbook), edits).map((sheet) => {
    const xml = zip.text(sheet.part);
    const targets = [...sheet.targets.values()];
    const scan = scanSheet(xml, targets.map(({ row }) => row));
    if (targets.length > 0) requireSafe(zip, sheet, scan);
    const { kept = [], replaced = [] } = Object.groupBy(
      scan.formulas,
      (cell) => sheet.targets.has(cellName(cell)) ? "replaced" : "kept",
    );
    const here = (first: Read["first"]): Read => ({ sheet: sheet.name.toLowerCase(), first, last: first });
    const formulas = kept.map((cell) => ({
      cell,
      reads: cell.formula ? readsOf(cell.formula, sheet.name, names) : undefined,
      writes: { ...here(cell), ...cell.array?.area },
    }));
    return { ...sheet, xml, scan, targets, replaced, formulas, edited: targets.map(here) };
  });
  const stale = new Set(staleAmong(sheets.flatMap(({ formulas }) => formulas), sheets.flatMap(({ edited }) => edited)));

  const parts = new Map<string, string | undefined>();
  for (const { part, xml, scan, targets, replaced, formulas } of sheets) {
    // Cells that share a formula lose it if the one that stores it is overwritten.
    const broken = new Set(
      replaced.filter(({ node }) => textOf(child(node, "f"))).flatMap(({ sharedId }) => sharedId ?? []),
    );
    const splices = formulas.flatMap((formula) =>
      rewriteFormula(xml, formula.cell, {
        isStale: stale.has(formula),
        standsAlone: broken.has(formula.cell.sharedId!),
      })
    ).concat(targets.length > 0 ? setCells(xml, scan, targets) : []);
    const edited = applySplices(xml, splices);
    if (edited !== xml) parts.set(part, edited);
  }
  if (stale.size > 0 || edits.some(({ content }) => "formula" in content)) {
    parts.set(zip.mainPart, withRecalculation(workbookXml, workbook));
  }
  if (sheets.some(({ replaced }) => replaced.length > 0)) dropCalculationChain(zip, parts);
  const cleared = [...stale].filter(({ cell }) => child(cell.node, "v")).length;
  const notes = [
    cleared > 0 &&
    `Removed the stale saved value of ${counted(cleared, "formula")}. Excel or LibreOffice recalculates on opening.`,
    child(workbook, "pivotCaches") && "Pivot tables show the old data until they are refreshed.",
  ];
  return { parts, count: edits.length, notes: notes.filter((note) => typeof note === "string") };
}

function worksheets(zip: OfficePackage, workbook: XmlElement): Sheet[] {
  const parts = zip.targets(zip.mainPart);
  const withCells = zip.related(zip.mainPart, "worksheet");
  return children(child(workbook, "sheets"), "sheet")
    .map((node) => ({
      name: node.attributes.name,
      part: parts.get(prefixedAttribute(node, "id")!)!,
      targets: new Map(),
    }))
    .filter(({ part }) => withCells.includes(part));
}

function definedNames(workbook: XmlElement): DefinedNames {
  const byName = Map.groupBy(
    children(child(workbook, "definedNames")),
    ({ attributes }) => attributes.name.toLowerCase(),
  );
  return new Map([...byName].map(([name, nodes]) => [name, nodes.map(textOf)]));
}

function withTargets(sheets: Sheet[], edits: readonly CellEdit[]): Sheet[] {
  const known = `Its sheets are: ${sheets.map(({ name }) => JSON.stringify(name)).join(", ")}.`;
  for (const { sheet: asked, cell, content } of edits) {
    if (!asked && sheets.length > 1) throw new ToolError("VALIDATION", `Cell ${cell} needs a sheet.`, known);
    const sheet = sheets.find(({ name }) => !asked || name.trim().toLowerCase() === asked.trim().toLowerCase());
    if (!sheet) throw new ToolError("NOT_FOUND", `The workbook has no sheet ${JSON.stringify(asked)}.`, known);
    const position = parseCell(cell.trim());
    if (!position || position.row > SHEET.rows || position.column > SHEET.columns) {
      throw new ToolError("VALIDATION", `${JSON.stringify(cell)} is not a cell.`, "Name one cell, such as B7.");
    }
    const { targets } = sheets.find(({ name }) => name === asked) ?? sheet;
    if (targets.has(cellName(position))) throw new ToolError("VALIDATION", `${cell} is given twice.`, "Give it once.");
    targets.set(cellName(position), { ...position, content });
  }
  return sheets;
}

function requireSafe(zip: OfficePackage, { part, targets }: Sheet, scan: SheetScan): void {
  const headers = zip.related(part, "table").map((name) => zip.xml(name).attributes)
    .filter(({ headerRowCount }) => headerRowCount !== "0").map(({ ref }) => parseArea(ref))
    .map(({ first, last }) => ({ first, last: { ...last, row: first.row } }));
  const pivots = zip.related(part, "pivotTable").flatMap((name) => children(zip.xml(name), "location"))
    .map(({ attributes }) => parseArea(attributes.ref));
  const arrays = scan.formulas.flatMap(({ array }) => array?.cells.length ? [array.area] : []);
  for (const [address, target] of targets) {
    const anchor = scan.merged.find((area) => contains(area, target))?.first;
    if (anchor && cellName(anchor) !== address) {
      throw unsafe(`${address} is merged into ${cellName(anchor)}`, `Set ${cellName(anchor)}.`);
    }
    const uses = {
      "the heading of a table's column": headers,
      "in a pivot table": pivots,
      "in an array formula": arrays,
    };
    for (const [use, areas] of Object.entries(uses)) {
      if (areas.some((area) => contains(area, target))) throw unsafe(`${address} is ${use}`);
    }
  }
}

/** Excel does not calculate a formula on opening just because it has no saved value. */
function withRecalculation(xml: string, workbook: XmlElement): string {
  const old = child(workbook, "calcPr");
  const text = element(`${prefixOf(workbook)}calcPr`, { ...old?.attributes, fullCalcOnLoad: 1 });
  const comeBefore = ["sheets", "functionGroups", "externalReferences", "definedNames"];
  const at = children(workbook).findLast(({ name }) => comeBefore.includes(name))!.end;
  return applySplices(xml, [{ start: old?.start ?? at, end: old?.end ?? at, text }]);
}

/** The chain lists the cells with formulas. Excel builds a missing one, but calls a file with a wrong one damaged. */
function dropCalculationChain(zip: OfficePackage, parts: Map<string, string | undefined>): void {
  const [chain] = zip.related(zip.mainPart, "calcChain");
  if (!chain) return;
  parts.set(chain, undefined);
  const relationships = posix.join(posix.dirname(zip.mainPart), "_rels", `${posix.basename(zip.mainPart)}.rels`);
  for (const part of [relationships, "[Content_Types].xml"]) {
    const xml = zip.text(part);
    const mentions = children(parseXml(xml)).filter(({ attributes: { Type, ContentType } }) =>
      /calcChain(\+xml)?$/.test(Type ?? ContentType)
    );
    parts.set(part, applySplices(xml, mentions.map(({ start, end }) => ({ start, end, text: "" }))));
  }
}
