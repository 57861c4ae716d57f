// Finds a caller's pattern in a text. Searches and replacements share it, so that they agree on what a match is.
import { compileCallerRegex, escapeRegex } from "./caller_regex.ts";

/** Offsets in a string, in UTF-16 units. `end` is exclusive. */
export interface Range {
  start: number;
  end: number;
}

export interface Match extends Range {
  /** The matched text, then each group's. */
  captures: RegExpExecArray;
}

/** Pure, and not limited in time: run it inside a task. */
export interface Matcher {
  /** The matches that start at `from` or later, in order. They do not overlap. */
  matches(text: string, from?: number): Generator<Match>;
}

export interface MatchOptions {
  literal?: boolean;
  ignoreCase?: boolean;
  /** Neither end of a match may be inside a word. */
  wholeWord?: boolean;
}

const WORD = String.raw`[\p{L}\p{N}\p{M}_]`;

/**
 * Compiles a regex or a literal text, inside a task. `^` and `$` match at the ends of each line if `anchors` is "line".
 * Throws VALIDATION, with `hint`, for a bad regex.
 */
export function compilePattern(
  pattern: string,
  options: MatchOptions & { anchors?: "line" | "text" },
  hint: string,
): RegExp {
  const flags = `g${options.ignoreCase ? "i" : ""}${options.anchors === "line" ? "m" : ""}`;
  return compileCallerRegex(options.literal ? escapeRegex(pattern) : pattern, flags, hint);
}

export class RegexMatcher implements Matcher {
  readonly #compiled: RegExp;

  /** @param regex From `compilePattern`, without the test for whole words. */
  constructor(readonly regex: RegExp, readonly wholeWord = false) {
    this.#compiled = wholeWord ? betweenWordEdges(regex) : regex;
  }

  *matches(text: string, from = 0): Generator<Match> {
    const regex = this.#compiled;
    while (from <= text.length) {
      regex.lastIndex = from;
      const captures = regex.exec(text);
      if (!captures) return;
      const [start, end] = [captures.index, regex.lastIndex];
      // V8 also tries the middle of a surrogate pair, where an assertion such as \B can hold.
      const splitsCharacter = text.codePointAt(start - 1)! > 0xffff;
      if (!splitsCharacter) yield { start, end, captures };
      const step = text.codePointAt(start)! > 0xffff ? 2 : 1;
      from = splitsCharacter || end === start ? start + step : end;
    }
  }
}

/** The edges are part of the regex, so that `get|getPath` goes on to its second choice when `get` splits a word. */
function betweenWordEdges({ source, flags }: RegExp): RegExp {
  const edge = `(?!(?<=${WORD})${WORD})`;
  return new RegExp(`${edge}(?:${source})${edge}`, flags);
}
