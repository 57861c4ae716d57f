// Reads the `pages` and `range` arguments.
import { ToolError } from "../../base/errors.ts";
import { type CellAddress, columnNumber } from "./cells.ts";

export interface CellRange {
  first: CellAddress;
  last: CellAddress;
}

/** The numbers that "1-5,9" or "7-" names, in order. All of them if `pages` is absent. A range may run past the end. */
export function selectedPages(pages: string | undefined, count: number): number[] {
  const ranges = (pages?.split(",") ?? []).map((part) => {
    const [, from, dash, to] = /^(\d+)(?:([-–])(\d*))?$/.exec(part.replace(/\s/g, "")) ?? [];
    const [first, last] = [Number(from), dash ? Number(to || Infinity) : Number(from)];
    if (!(first >= 1 && last >= first)) {
      throw new ToolError("VALIDATION", `"${part}" is not a page or a range.`, 'Write pages as "3" or "1-5,9".');
    }
    if (first > count) {
      throw new ToolError("VALIDATION", `There is no page ${first}.`, `Ask for pages from 1 to ${count}.`);
    }
    return { first, last };
  });
  const all = Array.from({ length: count }, (_, index) => index + 1);
  return pages ? all.filter((page) => ranges.some(({ first, last }) => page >= first && page <= last)) : all;
}

/** Writes ascending numbers as `pages` takes them. */
export function pageList(pages: readonly number[]): string {
  return pages.map((page, index) => {
    if (pages[index - 1] !== page - 1) return `,${page}`;
    return pages[index + 1] === page + 1 ? "" : `-${page}`;
  }).join("").slice(1);
}

/** Reads `A1:D50`, `B7`, whole columns (`A:C`) or whole rows (`3:9`). The whole sheet if `range` is absent. */
export function selectedCells(range = "1:"): CellRange {
  const match = /^([A-Z]{0,3})([1-9]\d*)?(:([A-Z]{0,3})([1-9]\d*)?)?$/i.exec(range.replace(/[\s$]/g, ""));
  if (!match?.[0]) {
    const hint = 'Write range as "A1:D50", "B7", "A:C" or "3:9", and give the name of the sheet in sheet.';
    throw new ToolError("VALIDATION", `"${range}" is not a range of cells.`, hint);
  }
  const [, left, top, colon, right, bottom] = match;
  const columns = [columnNumber(left) || 1, columnNumber(colon ? right : left) || Infinity];
  const rows = [Number(top ?? 1), Number((colon ? bottom : top) ?? Infinity)];
  return {
    first: { column: Math.min(...columns), row: Math.min(...rows) },
    last: { column: Math.max(...columns), row: Math.max(...rows) },
  };
}
