import { type ErrorDetails, ToolError } from "../../base/errors.ts";
import { lineNumbersAt } from "../positions.ts";
import { foldCase } from "./match_literal.ts";
import { nearMiss } from "./near_miss.ts";

const LISTED_LINES = 20;
/** Shorter text turns up in a file by chance. */
const DISTINCTIVE_LENGTH = 12;

interface Miss {
  oldText: string;
  newText: string;
  wholeWord?: boolean;
  ignoreCase?: boolean;
  /** The parameter that held `oldText`. */
  called: string;
}

function likelyCause(text: string, { oldText, newText, called }: Miss): string | undefined {
  if (/^ *\d+→/.test(oldText)) return `Leave the line numbers out of ${called}.`;
  if (newText.length >= DISTINCTIVE_LENGTH && !oldText.includes(newText) && text.includes(newText)) {
    return "new_text is in the file already, so this edit may have been made. Read the file before trying again.";
  }
  if (foldCase(text).includes(foldCase(oldText))) return `Copy the file's letter case into ${called}.`;
  if (called === "pattern") return 'pattern was taken literally. If it is a regex, pass mode: "regex".';
}

export function noMatchError(text: string, miss: Miss): ToolError {
  const { oldText, wholeWord, ignoreCase, called } = miss;
  const fold = ignoreCase ? foldCase : String;
  const insideWord = wholeWord ? fold(text).indexOf(fold(oldText)) : -1;
  if (insideWord >= 0) {
    const [line] = lineNumbersAt(text, [insideWord]);
    const message = `${called} occurs only inside longer words, first on line ${line}.`;
    return new ToolError("NO_MATCH", message, "Give the whole word, or leave whole_word out.");
  }
  const near = nearMiss(text, oldText);
  return new ToolError(
    "NO_MATCH",
    `${called} is not in the file.${near ? ` ${near.difference}` : ""}`,
    likelyCause(text, miss) ??
      (near ? `If nearest.text is the place, copy ${called} from it.` : `Read the file and copy ${called} from it.`),
    { nearest: near && { line: near.line, text: near.text } },
  );
}

/** An error that says how often the parameter `called` matches, and on which lines. `but` finishes that sentence. */
export function countError(
  code: "AMBIGUOUS" | "NO_MATCH",
  text: string,
  starts: readonly number[],
  { called, but = "", hint, offers }: { called: string; but?: string; hint: string; offers?: ErrorDetails["offers"] },
): ToolError {
  const lines = lineNumbersAt(text, starts.slice(0, LISTED_LINES));
  const where = starts.length === 1
    ? `once, on line ${lines[0]}`
    : `${starts.length} times, on lines ${lines.join(", ")}${starts.length > lines.length ? " and more" : ""}`;
  return new ToolError(code, `${called} matches ${where}${but}.`, hint, {
    match_count: starts.length,
    lines,
    ...offers && { offers },
  });
}
