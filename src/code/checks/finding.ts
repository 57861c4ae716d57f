import type { Node } from "web-tree-sitter";
import { lineNumbersAt, lineStart } from "../../text/positions.ts";

/** Both count from 1. */
export interface Place {
  line: number;
  col: number;
}

export interface Finding extends Place {
  /** The name that it is about. Empty if there is none. */
  symbol: string;
  kind: string;
  message: string;
  severity: "error" | "warning" | "info";
}

export function placeOf({ startPosition: { row, column } }: Node): Place {
  return { line: row + 1, col: column + 1 };
}

/** The line and column of each offset. The offsets are in ascending order. */
export function placesAt(text: string, offsets: readonly number[]): Place[] {
  let start = 0;
  return lineNumbersAt(text, offsets).map((line, at, lines) => {
    if (line !== lines[at - 1]) start = lineStart(text, offsets[at]);
    return { line, col: offsets[at] - start + 1 };
  });
}
