/** Matches between two word characters. It uses a lookbehind, because V8 misses a letter above U+FFFF in a class that comes before `$`. */
const INSIDE_WORD = /(?<=[\p{L}\p{N}\p{M}_])[\p{L}\p{N}\p{M}_]/uy;

/** Lower case with every offset unchanged. Only İ grows when lowered, and only Σ depends on its neighbours. */
export function foldCase(text: string): string {
  return text.replace(/İ/g, "i").toLowerCase().replace(/ς/g, "σ");
}

export function isInsideWord(text: string, offset: number): boolean {
  INSIDE_WORD.lastIndex = offset;
  return INSIDE_WORD.test(text);
}

export interface LiteralOptions {
  wholeWord?: boolean;
  /** A match may not end between a letter and its marks, or inside a Hangul syllable. */
  wholeLetters?: boolean;
  overlapping?: boolean;
  /** Every offset of the needle, rising, if they are known. The text is then not searched. */
  knownStarts?: readonly number[];
}

/** The offsets of `needle`, which is not empty. */
export function* matchLiteral(
  text: string,
  needle: string,
  { wholeWord = false, wholeLetters = false, overlapping = false, knownStarts }: LiteralOptions = {},
): Generator<number> {
  const next = (from: number): number =>
    knownStarts ? knownStarts.find((start) => start >= from) ?? -1 : text.indexOf(needle, from);
  for (let at = next(0); at >= 0;) {
    const end = at + needle.length;
    const splitsLetter = wholeLetters && /[\p{M}\u11a8-\u11ff]/u.test(text.charAt(end));
    const counts = !splitsLetter && (!wholeWord || !(isInsideWord(text, at) || isInsideWord(text, end)));
    if (counts) yield at;
    at = next(at + (counts && !overlapping ? needle.length : 1));
  }
}
