import { compileCallerRegex, escapeRegex } from "../../text/caller_regex.ts";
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

/** What source text is mostly made of, least common first. */
const COMMON = "zjqkywxbvghmfpuldconsraite_0\t ";
/** V8 looks for a text this short by its first character, at the speed of memchr. */
const LONGEST_PROBE = 6;

/** Throws VALIDATION for a bad regex. */
export async function compilePattern(pattern: string, options: PatternOptions = {}): Promise<Pattern> {
  const plain = compile(pattern, options);
  const literals = await requiredLiterals(plain);
  return { regex: options.wholeWord ? asWholeWord(plain) : plain, literals, mayBeIn: sieve(literals, plain) };
}

function compile(pattern: string, { literal, ignoreCase }: PatternOptions): RegExp {
  const hint = literal
    ? "Search for a shorter part of it."
    : "Use JavaScript syntax, or pass literal: true for plain text.";
  return compileCallerRegex(literal ? escapeRegex(pattern) : pattern, ignoreCase ? "gi" : "g", hint);
}

/** As in an edit, a match is whole if neither of its ends is inside a word. */
function asWholeWord({ source, flags, unicode }: RegExp): RegExp {
  const word = WORD[unicode ? "u" : ""];
  const edge = `(?!(?<=${word})${word})`;
  return new RegExp(`${edge}(?:${source})${edge}`, flags);
}

function sieve(literals: string[] | undefined, { ignoreCase }: RegExp): (text: string) => boolean {
  if (!literals) return () => true;
  if (literals.length === 1 && !ignoreCase) return finderOf(literals[0]);
  const any = new RegExp(literals.map(escapeRegex).join("|"), ignoreCase ? "i" : "");
  return (text) => any.test(text);
}

/** Like `includes`, but it stops only at the literal's least common character. */
function finderOf(literal: string): (text: string) => boolean {
  const ranks = Array.from(literal, (character) => COMMON.indexOf(character));
  const rarest = ranks.indexOf(Math.min(...ranks));
  const probe = literal.slice(rarest, rarest + LONGEST_PROBE);
  return (text) => {
    for (let at = text.indexOf(probe, rarest); at >= 0; at = text.indexOf(probe, at + 1)) {
      if (text.startsWith(literal, at - rarest)) return true;
    }
    return false;
  };
}
