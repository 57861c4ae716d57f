import { Buffer } from "node:buffer";
import { ToolError } from "../../base/errors.ts";
import { linesFrom } from "../positions.ts";
import type { Edit } from "./splicer.ts";

const SMALLEST_REWRITE_BYTES = 500;
/** The fewest repeated characters that count. A closing brace or two recur in any code. */
const SMALLEST_REPEAT = 20;
/** A line this long, as in minified code, counts wherever it recurs. */
const LONG_LINE = 200;

function repeatsMostOf(newText: string, remainder: string[]): boolean {
  const unused = new Map<string, number>();
  for (const line of linesFrom(newText, 0)) unused.set(line.trim(), (unused.get(line.trim()) ?? 0) + 1);
  let repeated = 0;
  let other = 0;
  for (const piece of remainder) {
    for (const line of linesFrom(piece, 0).map((line) => line.trim())) {
      const left = unused.get(line) ?? 0;
      if (left > 0) unused.set(line, left - 1);
      if (left > 0 || (line.length > LONG_LINE && newText.includes(line))) repeated += line.length;
      else other += line.length;
      if (other > newText.length) return false;
    }
  }
  return repeated > other && repeated >= SMALLEST_REPEAT;
}

/** Throws REWRITE_BLOCKED if the edit looks like a whole file sent in place of a small part, which would double it. */
export function assertNotRewrite(text: string, edit: Edit): void {
  const size = Buffer.byteLength(edit.text);
  if (size < SMALLEST_REWRITE_BYTES || size <= 2 * Buffer.byteLength(text.slice(edit.start, edit.end))) return;
  const rest = [text.slice(0, edit.start), text.slice(edit.end)];
  if (!repeatsMostOf(edit.text, rest)) return;
  throw new ToolError(
    "REWRITE_BLOCKED",
    "new_text repeats most of the rest of the file, which would then hold it twice.",
    "Send only what replaces old_text, or use write_file for the whole file.",
    { offers: { allow_rewrite: "If the repeat is meant, pass allow_rewrite." } },
  );
}
