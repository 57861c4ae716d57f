// Finds texts of which every match of a regex holds at least one, so that a file or line without them can be skipped.
//
// Why that is sound on bytes that were never decoded:
// - Literals are printable ASCII. UTF-8 and the legacy encodings spell each such character with its own byte, so text
//   that holds a literal comes from bytes that hold it. The converse fails in Shift_JIS and its kin, where a second
//   byte can look like a letter, but that costs only a needless scan. The one exception is ARMSCII-8, which is never
//   guessed, and has second spellings of five punctuation marks.
// - UTF-16 and UTF-32 spell them otherwise. Such files begin with a BOM or hold an early NUL, and are never skipped.
// - Under the flags `iu`, k also matches U+212A and s matches U+017F, so there a literal stops at those two letters.
//   No other character folds into ASCII.
// - Whatever is not understood here counts as "any text", which can only let more through.
import type { AST } from "@eslint-community/regexpp";

export const LONGEST_LITERAL = 64;
/** A shorter literal is in nearly every file. */
export const SHORTEST_LITERAL = 3;
const MOST_LITERALS = 64;

/** Undefined when nothing is known. */
type Literals = string[] | undefined;
/** A character that must come next, or what a longer part of the regex needs. */
type Part = number | Literals;
/** Whether a character may be part of a literal. */
type Alphabet = (code: number) => boolean;

export function requiredLiterals(regex: RegExp): Promise<Literals> {
  const foldsOutOfAscii = (code: number): boolean => regex.ignoreCase && "kKsS".includes(String.fromCharCode(code));
  return literalsIn(regex, (code) => code >= 0x20 && code < 0x7f && !foldsOutOfAscii(code));
}

/**
 * As `requiredLiterals`, in any script, so they hold only for decoded text. Where case is ignored, they keep to letters
 * whose cases every version of Unicode agrees on, since ripgrep has tables of its own.
 */
export function requiredWords(regex: RegExp): Promise<Literals> {
  return literalsIn(regex, (code) => {
    const character = String.fromCodePoint(code);
    if (code < 0x20 || !character.isWellFormed()) return false;
    return !regex.ignoreCase || code < 0x180 || (code >= 0x370 && code < 0x530) || !/\p{Cased}/u.test(character);
  });
}

async function literalsIn({ source }: RegExp, alphabet: Alphabet): Promise<Literals> {
  if (!/[\\^$.*+?()[\]{}|]/.test(source)) return ofParts(Array.from(source, (one) => one.codePointAt(0)), alphabet);
  const { RegExpParser } = await import("@eslint-community/regexpp");
  try {
    const { alternatives } = new RegExpParser().parsePattern(source, 0, source.length, { unicode: true });
    return ofAlternatives(alternatives, alphabet);
  } catch {
    // The engine accepted it, so it is only too new or too deep for the parser.
    return undefined;
  }
}

function ofAlternatives(alternatives: readonly AST.Alternative[], alphabet: Alphabet): Literals {
  const each = alternatives.map(({ elements }) => ofParts(elements.map((one) => partOf(one, alphabet)), alphabet));
  if (each.includes(undefined)) return undefined;
  const all = [...new Set(each.flatMap((literals) => literals!))];
  return all.length <= MOST_LITERALS ? all : undefined;
}

function partOf(element: AST.Element, alphabet: Alphabet): Part {
  switch (element.type) {
    case "Character":
      return element.value;
    case "Quantifier":
      return element.min > 0 ? ofParts([partOf(element.element, alphabet)], alphabet) : undefined;
    case "CapturingGroup":
      return ofAlternatives(element.alternatives, alphabet);
    case "Group":
      return element.modifiers ? undefined : ofAlternatives(element.alternatives, alphabet);
    default:
      return undefined;
  }
}

/** A sequence needs what each of its parts needs, so the part with the longest literals is enough. */
function ofParts(parts: readonly Part[], alphabet: Alphabet): Literals {
  let best: Literals;
  let run = "";
  for (const part of [...parts, undefined]) {
    if (typeof part === "number" && alphabet(part)) {
      if (run.length < LONGEST_LITERAL) run += String.fromCodePoint(part);
      continue;
    }
    if (worth([run]) > worth(best)) best = [run];
    if (typeof part === "object" && worth(part) > worth(best)) best = part;
    run = "";
  }
  return best;
}

/** The length of the shortest literal. A character outside ASCII is rare, and counts as three. */
export function worth(literals: Literals): number {
  return literals ? Math.min(...literals.map((literal) => literal.replace(/\P{ASCII}/gu, "...").length)) : 0;
}
