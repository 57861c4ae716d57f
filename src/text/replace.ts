// Turns "put this text in place of that one" into edits of a view.
import { ToolError } from "../errors.ts";
import { assertWellFormed } from "./codec.ts";
import { adaptLines, matchLines, type MatchMethod } from "./match_lines.ts";
import { foldCase, matchLiteral } from "./match_literal.ts";
import { countError, noMatchError } from "./replace_errors.ts";
import { assertNotRewrite } from "./rewrite_guard.ts";
import type { Edit } from "./splicer.ts";
import { withTimeLimit } from "./time_limit.ts";

const MATCH_MS = 4000;
const MOST_MATCHES = 5_000_000;
const BE_SPECIFIC = "Use a longer, more distinctive old_text.";

/** Both texts are literal, and in the view's form. */
export interface ReplaceRequest {
  oldText: string;
  newText: string;
  replaceAll?: boolean;
  expectedCount?: number;
  /** 1 is the first match and -1 the last. */
  occurrence?: number;
  wholeWord?: boolean;
  ignoreCase?: boolean;
  /** No forgiving of blanks. */
  strict?: boolean;
  allowRewrite?: boolean;
}

export interface Replacement {
  /** Rising, and made as they are read, since there may be millions. They can be read again. */
  edits: Iterable<Edit>;
  count: number;
  method: MatchMethod;
}

interface Matches {
  starts: number[];
  method: MatchMethod;
  editAt(index: number): Edit;
}

function literalMatches(searched: string, needle: string, request: ReplaceRequest, overlapping: boolean): Matches {
  const starts = [...matchLiteral(searched, needle, { ...request, overlapping }).take(MOST_MATCHES + 1)];
  if (starts.length > MOST_MATCHES) {
    throw new ToolError("TOO_LARGE", `old_text matches over ${MOST_MATCHES} times.`, BE_SPECIFIC);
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
  return { starts: matches.map(({ start }) => start), method, editAt };
}

function findMatches(text: string, request: ReplaceRequest): Matches {
  const { oldText, occurrence, replaceAll, expectedCount = 1 } = request;
  const [searched, needle] = request.ignoreCase ? [foldCase(text), foldCase(oldText)] : [text, oldText];
  // When one place is to be picked, places that overlap are rivals. When all are replaced, they cannot both be.
  const overlapping = occurrence !== undefined || (!replaceAll && expectedCount === 1);
  const exact = literalMatches(searched, needle, request, overlapping);
  if (exact.starts.length > 0 || request.strict || !needle.trim()) return exact;
  return lineMatches(text, searched, needle, request, overlapping);
}

/** The first and the number of the matches to replace. */
function choose(text: string, starts: number[], request: ReplaceRequest): { first: number; count: number } {
  const { occurrence, expectedCount, replaceAll } = request;
  if (occurrence !== undefined) {
    if (Math.abs(occurrence) <= starts.length) {
      return { first: occurrence > 0 ? occurrence - 1 : starts.length + occurrence, count: 1 };
    }
    const hint = `Pass an occurrence from 1 to ${starts.length}, or -1 for the last.`;
    throw countError("NO_MATCH", text, starts, { but: `, so there is no occurrence ${occurrence}`, hint });
  }
  if (expectedCount !== undefined && expectedCount !== starts.length) {
    const hint = `Check those lines, then pass expected_replacements: ${starts.length} or change old_text.`;
    throw countError("AMBIGUOUS", text, starts, { but: `, but expected_replacements is ${expectedCount}`, hint });
  }
  if (starts.length > 1 && !replaceAll && expectedCount === undefined) {
    const hint = "Add neighbouring lines to old_text until it is unique, or pass occurrence or replace_all.";
    throw countError("AMBIGUOUS", text, starts, { hint });
  }
  return { first: 0, count: starts.length };
}

function validate({ oldText, occurrence, replaceAll, expectedCount = 1 }: ReplaceRequest): void {
  if (oldText === "") {
    throw new ToolError(
      "VALIDATION",
      "old_text is empty.",
      "Give the text to replace. write_file creates and appends.",
    );
  }
  assertWellFormed(oldText);
  if (occurrence === 0) {
    throw new ToolError("VALIDATION", "occurrence cannot be 0.", "Pass 1 for the first match, or -1 for the last.");
  }
  if (occurrence !== undefined && (replaceAll || expectedCount !== 1)) {
    const message = "occurrence picks one match, but replace_all or expected_replacements asks for several.";
    throw new ToolError("VALIDATION", message, "Pass only one of them.");
  }
}

/** Throws VALIDATION, NO_MATCH, AMBIGUOUS, REWRITE_BLOCKED, TOO_LARGE or TIMEOUT. */
export function findReplacement(text: string, request: ReplaceRequest): Replacement {
  validate(request);
  const { starts, method, editAt } = withTimeLimit(MATCH_MS, () => findMatches(text, request), BE_SPECIFIC);
  if (starts.length === 0) throw noMatchError(text, request.oldText, request.newText, request.wholeWord ?? false);
  const { first, count } = choose(text, starts, request);
  if (!request.allowRewrite) withTimeLimit(MATCH_MS, () => assertNotRewrite(text, editAt(first)), BE_SPECIFIC);
  const edits = {
    *[Symbol.iterator](): Generator<Edit> {
      for (let index = first; index < first + count; index++) yield editAt(index);
    },
  };
  return { edits, count, method };
}
