// Which formulas depend on changed cells. In doubt a formula is stale, which costs only a recalculation.
import type { Read } from "./references.ts";

/** A chain of formulas that runs against the order of the sheets takes a pass for each link. */
const MOST_PASSES = 20;
/** An area taller than this is compared only with the first and last changed row of each column. */
const ROWS_CHECKED_SINGLY = 64;

export interface Dependent {
  /** Undefined if it may read anything. */
  reads?: Read[];
  /** Its own cell, or the cells of its array. */
  writes: Read;
}

class ChangedCells {
  readonly #sheets = new Map<string, Map<number, { rows: Set<number>; top: number; bottom: number }>>();

  add({ sheet, first, last }: Read): void {
    const columns = this.#sheets.get(sheet) ?? new Map();
    this.#sheets.set(sheet, columns);
    for (let column = first.column; column <= last.column; column++) {
      const changed = columns.get(column) ?? { rows: new Set(), top: first.row, bottom: last.row };
      columns.set(column, changed);
      changed.top = Math.min(changed.top, first.row);
      changed.bottom = Math.max(changed.bottom, last.row);
      for (let row = first.row; row <= last.row; row++) changed.rows.add(row);
    }
  }

  touches({ sheet, first, last }: Read): boolean {
    for (const [column, { rows, top, bottom }] of this.#sheets.get(sheet) ?? []) {
      if (column < first.column || column > last.column || top > last.row || bottom < first.row) continue;
      if (last.row - first.row > ROWS_CHECKED_SINGLY) return true;
      for (let row = first.row; row <= last.row; row++) if (rows.has(row)) return true;
    }
    return false;
  }
}

export function staleAmong<Formula extends Dependent>(
  formulas: readonly Formula[],
  edited: readonly Read[],
): Formula[] {
  const changed = new ChangedCells();
  for (const cell of edited) changed.add(cell);
  const fresh = new Set(formulas);
  for (let pass = 0; pass < MOST_PASSES; pass++) {
    const before = fresh.size;
    for (const formula of fresh) {
      if (formula.reads && !formula.reads.some((area) => changed.touches(area))) continue;
      fresh.delete(formula);
      changed.add(formula.writes);
    }
    if (fresh.size === before) return formulas.filter((formula) => !fresh.has(formula));
  }
  return [...formulas];
}
