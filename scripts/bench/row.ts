import { messageOf } from "../../src/base/errors.ts";
import type { Stage } from "./stage.ts";

/** One claim about speed or memory. */
export interface Row {
  /** Its name for --only. */
  id: string;
  work: string;
  /** With `against`, the largest ratio of ours to that. Without it, the largest figure in `unit`. */
  limit: number;
  against?: string;
  /** Milliseconds if absent. */
  unit?: "MB";
  /** Rejects if an answer is wrong, so that a failing call cannot look fast. */
  measure(stage: Stage): Promise<{ ours: number; base?: number }>;
}

const COLUMNS = ["Row", "Work", "fencefs", "Other", "Ratio", "At most", "Holds"];

export const TABLE_HEAD: string = [COLUMNS, COLUMNS.map(() => "---")].map(tableLine).join("\n");

/** Measures a row, and gives its line of the Markdown table. */
export async function judge(row: Row, stage: Stage): Promise<{ line: string; holds: boolean }> {
  const figure = (value: number): string => `${value.toFixed(value < 10 ? 2 : 0)} ${row.unit ?? "ms"}`;
  const limit = row.against ? `${row.limit} × ${row.against}` : figure(row.limit);
  try {
    const { ours, base } = await row.measure(stage);
    const holds = ours / (base ?? 1) <= row.limit;
    const comparison = base === undefined ? ["", ""] : [figure(base), (ours / base).toFixed(2)];
    return { line: tableLine([row.id, row.work, figure(ours), ...comparison, limit, holds ? "yes" : "NO"]), holds };
  } catch (error) {
    console.error(`${row.id}: ${messageOf(error).slice(0, 2000)}`);
    return { line: tableLine([row.id, row.work, "failed", "", "", limit, "NO"]), holds: false };
  }
}

function tableLine(cells: string[]): string {
  return `| ${cells.join(" | ")} |`;
}
