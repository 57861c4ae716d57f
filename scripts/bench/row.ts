import { messageOf } from "../../src/base/errors.ts";
import { table, tableRow } from "../markdown.ts";
import type { Stage } from "./stage.ts";

/** One limit on speed or memory, and how to measure it. */
export interface Row {
  /** Its name for --only. */
  id: string;
  work: string;
  /** The largest allowed ratio to `against`, or without that, the largest allowed figure in `unit`. */
  limit: number;
  /** What fencefs is compared with. */
  against?: string;
  /** Milliseconds if absent. */
  unit?: "MB" | "bytes";
  /** Rejects if an answer is wrong, so that a failing call cannot look fast. */
  measure(stage: Stage): Promise<{ ours: number; base?: number }>;
}

const COLUMNS = ["Row", "Work", "fencefs", "Other", "Ratio", "At most", "Holds"];

export const TABLE_HEAD: string = table(COLUMNS, []);

/** Measures a row, and gives its line of the Markdown table. */
export async function judge(row: Row, stage: Stage): Promise<{ line: string; holds: boolean }> {
  const figure = (value: number): string => `${value.toFixed(value < 10 ? 2 : 0)} ${row.unit ?? "ms"}`;
  const limit = row.against ? `${row.limit} × ${row.against}` : figure(row.limit);
  try {
    const { ours, base } = await row.measure(stage);
    const holds = ours / (base ?? 1) <= row.limit;
    const comparison = base === undefined ? ["", ""] : [figure(base), (ours / base).toFixed(2)];
    return { line: tableRow([row.id, row.work, figure(ours), ...comparison, limit, holds ? "yes" : "NO"]), holds };
  } catch (error) {
    console.error(`${row.id}: ${messageOf(error).slice(0, 2000)}`);
    return { line: tableRow([row.id, row.work, "failed", "", "", limit, "NO"]), holds: false };
  }
}
