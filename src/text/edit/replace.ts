// Finds the edits that replace one literal text with another, in a document's view.
import { ToolError } from "../../base/errors.ts";
import { LIMITS } from "../../base/limits.ts";
import { type Choice, choose, type Picking, requireSought } from "./choose.ts";
import type { Reindent } from "./indentation.ts";
import { adaptLines, matchLines, type MatchMethod } from "./match_lines.ts";
import { foldCase, type LiteralOptions, matchLiteral } from "./match_literal.ts";
import { noMatchError } from "./replace_errors.ts";
import { assertNotRewrite } from "./rewrite_guard.ts";
import type { Edit } from "./splicer.ts";

const BE_SPECIFIC = "Look for a longer, more distinctive text.";

/** Both texts are literal, and in the view's form. */
export interface ReplaceRequest extends Picking {
  oldText: string;
  newText: string;
  wholeWord?: boolean;
  ignoreCase?: boolean;
  /** Blanks and indents must match exactly. */
  strict?: boolean;
  allowRewrite?: boolean;
  /** Every offset of `oldText` in the text, if they are known. Not for use with `ignoreCase`. */
  knownStarts?: readonly number[];
}

export interface Replacement {
  /** In order. They are made lazily, since there may be millions, and can be iterated again. */
  edits: Iterable<Edit>;
  count: number;
  /** Absent where nothing is matched, or a regex is. */
  method?: MatchMethod;
  /** Sentences for the result, on how the request was read. */
  notes?: string[];
}

interface Matches {
  starts: number[];
  method: MatchMethod;
  editAt(index: number): Edit;
  reindentAt?(index: number): Reindent | undefined;
}

function literalMatches(
  searched: string,
  needle: string,
  request: ReplaceRequest & LiteralOptions,
  overlapping: boolean,
): Matches {
  const starts = [...matchLiteral(searched, needle, { ...request, overlapping }).take(LIMITS.literalMatches.value + 1)];
  if (starts.length > LIMITS.literalMatches.value) {
    throw new ToolError("TOO_LARGE", `The text has over ${LIMITS.literalMatches.text}.`, BE_SPECIFIC);
  }
  const editAt = (at: number): Edit => ({ start: starts[at], end: starts[at] + needle.length, text: request.newText });
  return { starts, method: "exact", editAt };
}

function lineMatches(
  text: string,
  searched: string,
  needle: string,
  request: ReplaceRequest,
  overlapping: boolean,
): Matches {
  const linesOf = (block: string): string[] => block.replace(/\n$/, "").split("\n");
  const takesEnding = needle.endsWith("\n");
  let reached = 0;
  const matches = matchLines(searched, linesOf(needle)).filter(({ start, end }) => {
    if (start < reached && !overlapping) return false;
    reached = end;
    return true;
  });
  const [before, after] = [linesOf(request.oldText), linesOf(request.newText)];
  function editAt(index: number): Edit {
    const match = matches[index];
    // A last line that has no ending gains none.
    const lacksEnding = takesEnding && match.end === text.length;
    const ending = request.newText.endsWith("\n") && !lacksEnding ? "\n" : "";
    return {
      start: match.start,
      end: match.end + (takesEnding && !lacksEnding ? 1 : 0),
      text: request.newText && adaptLines(text, match, before, after).join("\n") + ending,
    };
  }
  // Whole lines match exactly here only where old_text ends in an LF that the file lacks.
  const method = matches[0]?.method === "indentation" ? "indentation" : "trailing_whitespace";
  return { starts: matches.map(({ start }) => start), method, editAt, reindentAt: (index) => matches[index].reindent };
}

function findMatches(text: string, request: ReplaceRequest): Matches {
  const { oldText, occurrence, replaceAll, expectedCount = 1 } = request;
  const [searched, needle] = request.ignoreCase ? [foldCase(text), foldCase(oldText)] : [text, oldText];
  // Overlapping matches count when one is to be picked. When all are replaced, the later of two is skipped.
  const overlapping = occurrence !== undefined || (!replaceAll && expectedCount === 1);
  const exact = literalMatches(searched, needle, request, overlapping);
  if (exact.starts.length > 0) return exact;
  for (const form of new Set([needle.normalize("NFC"), needle.normalize("NFD")])) {
    if (form === needle) continue;
    const other = literalMatches(
      searched,
      form,
      { ...request, knownStarts: undefined, wholeLetters: true },
      overlapping,
    );
    if (other.starts.length > 0) return other;
  }
  if (request.strict || !needle.trim()) return exact;
  return lineMatches(text, searched, needle, request, overlapping);
}

/** The places of `oldText` that the request picks, before any guard. Throws as `findReplacement` does. */
export function pickMatches(text: string, request: ReplaceRequest): Matches & Choice {
  const { oldText, called = "old_text" } = request;
  requireSought(oldText, called);
  const matches = findMatches(text, request);
  if (matches.starts.length === 0) throw noMatchError(text, { ...request, called });
  return { ...matches, ...choose(text, matches.starts, request) };
}

/** Throws VALIDATION, NO_MATCH, AMBIGUOUS, REWRITE_BLOCKED or TOO_LARGE. */
export function findReplacement(text: string, request: ReplaceRequest): Replacement {
  const { first, count, method, editAt } = pickMatches(text, request);
  if (!request.allowRewrite) assertNotRewrite(text, editAt(first));
  const edits = {
    *[Symbol.iterator](): Generator<Edit> {
      for (let index = first; index < first + count; index++) yield editAt(index);
    },
  };
  return { edits, count, method };
}
