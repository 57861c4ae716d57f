// Finds whole lines, forgiving only blanks. It serves `replace` and the context of patches.
import { ToolError } from "../../base/errors.ts";
import { LIMITS } from "../../base/limits.ts";
import { lineEnd, linesFrom, startOfLineAbove } from "../positions.ts";
import { indentChange, type Reindent, withoutBlanks, withoutTrailingBlanks } from "./indentation.ts";
import { keptLines } from "./kept_lines.ts";

/** Strictest first. */
const METHODS = ["exact", "trailing_whitespace", "indentation"] as const;
export type MatchMethod = typeof METHODS[number];

export interface LineMatch {
  start: number;
  /** The end of the last line, before its LF. */
  end: number;
  method: MatchMethod;
  /** Present when the method is "indentation". */
  reindent?: Reindent;
}

function matchAt(text: string, start: number, sent: readonly string[], bare: string[]): LineMatch | undefined {
  const found: string[] = [];
  let end = start - 1;
  for (const line of linesFrom(text, start)) {
    if (withoutBlanks(line) !== bare[found.length]) return undefined;
    end += line.length + 1;
    if (found.push(line) === sent.length) break;
  }
  if (found.length < sent.length) return undefined;
  if (found.every((line, at) => line === sent[at])) return { start, end, method: "exact" };
  if (found.every((line, at) => withoutTrailingBlanks(line) === withoutTrailingBlanks(sent[at]))) {
    return { start, end, method: "trailing_whitespace" };
  }
  const reindent = indentChange(sent, found);
  return reindent && { start, end, method: "indentation", reindent };
}

/**
 * Every place at or after the offset `from` where `lines` (one or more) stand as whole lines, by the strictest method
 * that finds any. Places may overlap. Repetitive text can make this slow, so call it inside a task.
 */
export function matchLines(text: string, lines: readonly string[], from = 0): LineMatch[] {
  const bare = lines.map(withoutBlanks);
  const longest = bare.reduce((best, line, at) => line.length > bare[best].length ? at : best, 0);
  const places: Record<MatchMethod, LineMatch[]> = { exact: [], trailing_whitespace: [], indentation: [] };
  for (let at = from; at < text.length; at = lineEnd(text, at) + 1) {
    at = text.indexOf(bare[longest], at);
    if (at < 0) break;
    const start = startOfLineAbove(text, at, longest);
    const match = start !== undefined && start >= from && matchAt(text, start, lines, bare);
    if (match && places[match.method].push(match) > LIMITS.looseMatches.value) {
      throw new ToolError(
        "AMBIGUOUS",
        `The lines fit over ${LIMITS.looseMatches.text}.`,
        "Add neighbouring lines, copied exactly.",
      );
    }
  }
  return METHODS.map((method) => places[method]).find((matches) => matches.length > 0) ?? [];
}

/** The lines to put at `match`, which `before` found: those that stay as the file has them, new ones indented to suit. */
export function adaptLines(text: string, match: LineMatch, before: readonly string[], after: string[]): string[] {
  const found = text.slice(match.start, match.end).split("\n");
  const lines = match.reindent?.(after) ?? [...after];
  for (const [old, now] of keptLines(before, after)) lines[now] = found[old];
  return lines;
}
