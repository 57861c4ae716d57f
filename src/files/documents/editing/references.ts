// The cell references in a formula.
import { type CellAddress, columnName, columnNumber } from "../cells.ts";
import { SHEET } from "../writing/cell_xml.ts";

export interface Area {
  first: CellAddress;
  last: CellAddress;
}

const CELL = String.raw`\$?[A-Z]{1,3}\$?\d+`;
const RANGE = String.raw`${CELL}(?::${CELL})?|\$?[A-Z]{1,3}:\$?[A-Z]{1,3}|\$?\d+:\$?\d+`;
const NAME = String.raw`[\p{L}\p{N}_.\\?]`;
/** A string, a bracket, or a range or a name with its sheet. What starts with a digit and is no range is a number. */
const TOKEN = new RegExp(
  String
    .raw`"(?:[^"]|"")*"|\[[^\]]*\]|(?<sheet>'(?:[^']|'')+'!|${NAME}+!)?(?:(?<range>${RANGE})(?!${NAME}|[(\[])|(?<name>${NAME}+\(?))`,
  "giu",
);
/** What these read is not written in their arguments. */
const INDIRECT = /^(INDIRECT|OFFSET|GETPIVOTDATA|CELL)\($/i;

/** `B2`, `B2:C9`, `B:C` or `2:9`, with or without dollar signs. */
export function parseArea(text: string): Area {
  const ends = text.toUpperCase().replaceAll("$", "").split(":").map((end) => /^([A-Z]*)(\d*)/.exec(end)!);
  const columns = ends.flatMap(([, letters]) => letters ? [columnNumber(letters)] : [1, SHEET.columns]);
  const rows = ends.flatMap(([, , digits]) => digits ? [Number(digits)] : [1, SHEET.rows]);
  return {
    first: { column: Math.min(...columns), row: Math.min(...rows) },
    last: { column: Math.max(...columns), row: Math.max(...rows) },
  };
}

export function contains({ first, last }: Area, { column, row }: CellAddress): boolean {
  return column >= first.column && column <= last.column && row >= first.row && row <= last.row;
}

/** A formula as it reads when it is copied from one cell to another. */
export function moveFormula(formula: string, from: CellAddress, to: CellAddress): string {
  const moveEnd = (end: string): string =>
    end.replace(/(\$?)(?:([A-Z]+)|(\d+))/gi, (fixed, dollar: string, letters?: string, digits?: string) => {
      if (dollar) return fixed;
      if (letters) return columnName(columnNumber(letters) + to.column - from.column);
      return String(Number(digits) + to.row - from.row);
    });
  return formula.replace(TOKEN, (token, sheet = "", range?: string) => range ? sheet + moveEnd(range) : token);
}

export interface Read extends Area {
  /** In lower case. */
  sheet: string;
}

/** The formulas of the workbook's defined names, by name in lower case. Sheets may each define the same name. */
export type DefinedNames = ReadonlyMap<string, string[]>;

/** The areas that a formula on `sheet` reads. Undefined if that cannot be told, as for a table's columns. */
export function readsOf(formula: string, sheet: string, names: DefinedNames, depth = 0): Read[] | undefined {
  // A colon that is in no range spans sheets, or makes a range from what a function gives.
  if (formula.replace(TOKEN, "").includes(":") || depth > 3) return undefined;
  const reads: Read[] = [];
  for (const token of formula.matchAll(TOKEN)) {
    const { sheet: named, range, name } = token.groups!;
    if (token[0].startsWith("[") || named?.includes(":")) return undefined;
    if (range) {
      // In a defined name, a reference without dollar signs is relative to the cell that uses it.
      if (depth > 0 && /(^|:)[^$]|[A-Z]\d/i.test(range)) return undefined;
      const on = named?.replace(/^'(.*)'!$|!$/, "$1").replaceAll("''", "'") ?? sheet;
      reads.push({ sheet: on.toLowerCase(), ...parseArea(range) });
    }
    if (!name || /^(\d|\.\d|TRUE$|FALSE$)/i.test(name)) continue;
    const definitions = names.get(name.replace(/\($/, "").toLowerCase());
    if (!definitions && (!name.endsWith("(") || INDIRECT.test(name))) return undefined;
    for (const definition of definitions ?? []) {
      const inner = readsOf(definition, sheet, names, depth + 1);
      if (!inner) return undefined;
      reads.push(...inner);
    }
  }
  return reads;
}
