import { messageOf, ToolError } from "../errors.ts";
import { clipChars } from "../text/clip.ts";
import { MATCH_MS, withTimeLimit } from "../text/time_limit.ts";
import { requiredLiterals } from "./required_literals.ts";

export interface PatternOptions {
  literal?: boolean;
  ignoreCase?: boolean;
  wholeWord?: boolean;
}

/** What a content search looks for. */
export interface Pattern {
  /** For one line, without its ending. It is global, so set `lastIndex` first. */
  regex: RegExp;
  /** Every match holds one of these ASCII texts, in any letter case if the regex ignores it. */
  literals?: string[];
  /** False only if no match can be in `text`. It is cheap, and works on undecoded bytes of narrow encodings too. */
  mayBeIn(text: string): boolean;
}

/** Without Unicode mode there are no properties, so ranges stand in for the letters of other scripts. */
const WORD = { u: "[\\p{L}\\p{N}\\p{M}_]", "": "[\\w\\xc0-\\xd6\\xd8-\\xf6\\xf8-\\u1fff\\u3040-\\ud7ff]" };

/** Throws VALIDATION for a bad regex. */
export async function compilePattern(pattern: string, options: PatternOptions = {}): Promise<Pattern> {
  const plain = compile(pattern, options);
  const literals = await requiredLiterals(plain);
  return { regex: options.wholeWord ? asWholeWord(plain) : plain, literals, mayBeIn: sieve(literals, plain) };
}

function compile(pattern: string, { literal, ignoreCase }: PatternOptions): RegExp {
  const inline = literal ? "" : /^\(\?[ims]+\)/.exec(pattern)?.[0] ?? "";
  const source = literal ? escaped(pattern) : pattern.slice(inline.length);
  const flags = `g${ignoreCase || inline.includes("i") ? "i" : ""}${inline.includes("s") ? "s" : ""}`;
  let reason = "";
  // Unicode mode keeps characters whole, but refuses needless escapes such as \" that people often write.
  for (const unicode of ["u", ""]) {
    try {
      const regex = new RegExp(source, flags + unicode);
      // The engine finds a regex too large only when it first runs it.
      withTimeLimit(MATCH_MS, () => regex.test(""));
      return regex;
    } catch (error) {
      if (error instanceof ToolError) throw error;
      reason = messageOf(error).split(": ").at(-1)!;
    }
  }
  throw new ToolError(
    "VALIDATION",
    `${JSON.stringify(clipChars(pattern, 80))} is not a valid regex: ${reason}.`,
    literal ? "Search for a shorter part of it." : "Use JavaScript syntax, or pass literal: true for plain text.",
  );
}

function escaped(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}

/** As in an edit, a match is whole if neither of its ends is inside a word. */
function asWholeWord({ source, flags, unicode }: RegExp): RegExp {
  const word = WORD[unicode ? "u" : ""];
  const edge = `(?!(?<=${word})${word})`;
  return new RegExp(`${edge}(?:${source})${edge}`, flags);
}

function sieve(literals: string[] | undefined, { ignoreCase }: RegExp): (text: string) => boolean {
  if (!literals) return () => true;
  if (literals.length === 1 && !ignoreCase) return (text) => text.includes(literals[0]);
  const any = new RegExp(literals.map(escaped).join("|"), ignoreCase ? "i" : "");
  return (text) => any.test(text);
}
