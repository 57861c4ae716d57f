import { escapeRegex, SIMPLER_REGEX } from "../../text/caller_regex.ts";
import { compilePattern, type MatchOptions, RegexMatcher } from "../../text/matcher.ts";
import { compute } from "../../threads/compute.ts";
import type { Job } from "../../threads/job.ts";
import { defineTask } from "../../threads/task.ts";
import { requiredLiterals, requiredWords, SHORTEST_LITERAL, worth } from "./required_literals.ts";

/** What a content search looks for, with what lets it skip text that cannot match. */
export interface Query {
  matcher: RegexMatcher;
  /** Every match holds one of these ASCII texts, in any letter case if the regex ignores it. */
  literals?: string[];
  /** Set in place of `literals` where those would be too short. They are in any script, so they need decoded text. */
  words?: string[];
  /** False only if no match can be in `text`. It is cheap. With `literals`, it works on undecoded bytes too. */
  mayBeIn(text: string): boolean;
}

type QueryOptions = MatchOptions & { anchors?: "line" };

/** The characters that source code is mostly made of, least common first. */
const COMMON = "zjqkywxbvghmfpuldconsraite_0\t ";
/** V8 looks for a text this short by its first character, at the speed of memchr. */
const LONGEST_PROBE = 6;

export const compileSearch = defineTask({
  name: "compile_search",
  hint: SIMPLER_REGEX,
  size: ({ pattern }: { pattern: string; options: QueryOptions }) => pattern.length,
  place: ({ options }) => options.literal ? "inline" : undefined,
  run({ pattern, options }): RegExp {
    const hint = options.literal
      ? "Search for a shorter part of it."
      : "Use JavaScript syntax, or pass literal: true for plain text.";
    return compilePattern(pattern, options, hint);
  },
});

/** Throws VALIDATION for a bad regex. */
export async function compileQuery(pattern: string, options: QueryOptions, job: Job): Promise<Query> {
  const matcher = new RegexMatcher(await compute(job, compileSearch, { pattern, options }), options.wholeWord);
  const literals = await requiredLiterals(matcher.regex);
  const words = worth(literals) < SHORTEST_LITERAL ? await requiredWords(matcher.regex) : undefined;
  if (worth(words) >= SHORTEST_LITERAL && words!.some((word) => /\P{ASCII}/u.test(word))) {
    const any = new RegExp(words!.map(escapeRegex).join("|"), matcher.regex.ignoreCase ? "iu" : "u");
    return { matcher, words, mayBeIn: (text) => any.test(text) };
  }
  return { matcher, literals, mayBeIn: includesAny(literals, matcher.regex) };
}

/** The same query, for files that are read in an encoding of the caller's choice. Their bytes then prove nothing. */
export function withoutPrefilter(query: Query): Query {
  return { ...query, literals: undefined, words: undefined };
}

function includesAny(literals: string[] | undefined, { ignoreCase }: RegExp): (text: string) => boolean {
  if (!literals) return () => true;
  if (literals.length === 1 && !ignoreCase) return includesOne(literals[0]);
  const any = new RegExp(literals.map(escapeRegex).join("|"), ignoreCase ? "i" : "");
  return (text) => any.test(text);
}

/** Like `includes`, but it stops only at the literal's least common character. */
function includesOne(literal: string): (text: string) => boolean {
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
