// Edits of whole lines: by their numbers, or beside an anchor.
import { ToolError } from "../../base/errors.ts";
import { countLines } from "../diff/diff.ts";
import { lineEnd, lineNumbersAt, lineStart } from "../positions.ts";
import { pickMatches, type Replacement, type ReplaceRequest } from "./replace.ts";
import { assertNotRewrite } from "./rewrite_guard.ts";
import type { Edit } from "./splicer.ts";

export interface RangeRequest {
  /** From 1, inclusive. */
  startLine: number;
  endLine: number;
  /** Becomes whole lines. Empty deletes the range. */
  newText: string;
  /** A guard: the range must hold it, apart from blanks at the ends of lines. */
  oldText?: string;
  allowRewrite?: boolean;
}

/** `oldText` is the anchor, and is matched as in a replacement. */
export interface InsertRequest extends Omit<ReplaceRequest, "replaceAll" | "expectedCount" | "called"> {
  position: "after" | "before";
}

function withoutEnding(text: string): string {
  return text.replace(/\r?\n$/, "");
}

function trimLines(text: string): string {
  return text.trim().split("\n").map((line) => line.trim()).join("\n");
}

function singleEdit(text: string, edit: Edit, allowRewrite?: boolean): Replacement {
  if (!allowRewrite) assertNotRewrite(text, edit);
  return { edits: [edit], count: 1 };
}

/** The offsets of some lines, with the last one's ending. Throws VALIDATION unless they are all in the text. */
export function spanOfLines(text: string, startLine: number, endLine: number): { start: number; end: number } {
  let [start, end, line] = [0, 0, 0];
  for (; line < endLine && end < text.length; end = Math.min(lineEnd(text, end) + 1, text.length)) {
    if (++line === startLine) start = end;
  }
  if (startLine >= 1 && startLine <= endLine && line === endLine) return { start, end };
  throw new ToolError(
    "VALIDATION",
    `Lines ${startLine} to ${endLine} are not a range of this file, which has ${countLines(text)}.`,
    "Lines count from 1, and end_line is included. Read the file with line_numbers to check.",
  );
}

/** Replaces a range of lines. Its last line keeps its ending, or its lack of one. */
export function findRangeEdit(text: string, request: RangeRequest): Replacement {
  const { startLine, endLine, newText, oldText, allowRewrite } = request;
  const { start, end } = spanOfLines(text, startLine, endLine);
  if (oldText && !trimLines(text.slice(start, end)).includes(trimLines(oldText))) {
    const elsewhere = text.indexOf(oldText);
    const hint = elsewhere < 0
      ? "Read those lines again, and copy old_text from them."
      : `old_text is on line ${lineNumbersAt(text, [elsewhere])[0]}. Correct the range.`;
    throw new ToolError("NO_MATCH", `Lines ${startLine} to ${endLine} do not hold old_text.`, hint);
  }
  const lines = newText && withoutEnding(newText) + (text[end - 1] === "\n" ? "\n" : "");
  return singleEdit(text, { start, end, text: lines }, allowRewrite);
}

/** New lines above the anchor's first line or below its last. */
export function findInsertion(text: string, request: InsertRequest): Replacement {
  if (request.newText === "") {
    throw new ToolError("VALIDATION", "new_text is empty.", "Give the lines to insert. A blank one is a line end.");
  }
  const { first, method, editAt, reindentAt } = pickMatches(text, { ...request, called: "anchor" });
  const anchor = editAt(first);
  const sent = withoutEnding(request.newText).split("\n");
  const lines = (reindentAt?.(first)?.(sent) ?? sent).join("\n");
  const above = request.position === "before";
  // An anchor that starts with a line's ending is about the line below it.
  const top = Math.min(anchor.start + (text[anchor.start] === "\n" ? 1 : 0), anchor.end - 1);
  const at = above ? lineStart(text, top) : lineEnd(text, anchor.end - 1);
  const edit = { start: at, end: at, text: above ? `${lines}\n` : `\n${lines}` };
  return { ...singleEdit(text, edit, request.allowRewrite), method };
}
