// Says why a hunk could not be applied.
import type { ToolError } from "../../base/errors.ts";
import { nearMiss } from "../edit/near_miss.ts";
import type { LineIndex } from "./line_index.ts";
import { anchorLines } from "./locate.ts";
import { type Hunk, newLines, oldLines, patchFailed } from "./model.ts";

const LISTED_LINES = 20;
const READ_AGAIN = "Read the file, and copy the hunk's context and - lines from it.";

/** A hunk with no place or with several. It is cheap to make; only `misfitError` searches for the reason. */
export interface Misfit {
  index: LineIndex;
  hunk: Hunk;
  number: number;
  /** The lines, from 0, that are equally good. */
  rivals: number[];
  /** The number of another hunk that changes the same lines. */
  overlaps?: number;
}

export function misfitError({ index, hunk, number, rivals, overlaps }: Misfit, file: string): ToolError {
  const failed = (what: string, hint: string, details = {}): ToolError =>
    patchFailed(`Hunk ${number} of ${file} ${what}`, hint, { file, hunk: number, ...details });
  const nearestTo = (text: string): { difference: string; nearest?: object } => {
    const near = nearMiss(index.text, text);
    return { difference: near ? ` ${near.difference}` : "", nearest: near && { line: near.line, text: near.text } };
  };
  if (overlaps) return failed(`changes the same lines as hunk ${overlaps}.`, "Join the two into one hunk.");
  if (rivals.length > 0) {
    const lines = rivals.slice(0, LISTED_LINES).map((line) => line + 1);
    const hint = "Add context lines, or give the line number in the @@ header.";
    return failed(`fits ${rivals.length} places, at lines ${lines.join(", ")}.`, hint, { lines });
  }
  if (hunk.anchors.length > 0 && anchorLines(index, hunk.anchors, 0).length === 0) {
    const { nearest } = nearestTo(hunk.anchors.at(-1)!);
    return failed("names a line after @@ that is not there.", "Copy that line from the file.", { nearest });
  }
  const [before, after] = [oldLines(hunk), newLines(hunk)];
  if (before.length === 0) {
    return failed(`only adds, and names no place among the ${index.count} lines.`, "Add context lines around it.");
  }
  const [elsewhere] = index.fits(before).take(1);
  if (elsewhere) {
    const wanted = hunk.atEnd ? "at the end of the file" : "below its @@ line";
    return failed(`fits at line ${elsewhere.line + 1}, but not ${wanted}.`, READ_AGAIN);
  }
  const { difference, nearest } = nearestTo(before.join("\n"));
  const isApplied = after.length > 1 && index.text.includes(`${after.join("\n")}\n`);
  const hint = isApplied ? `Its result is in the file, so it may be applied already. ${READ_AGAIN}` : READ_AGAIN;
  return failed(`does not fit.${difference}`, hint, { nearest });
}
