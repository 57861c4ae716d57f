const ENDS_IN_WORD = /[\p{L}\p{N}\p{M}_]$/u;
const STARTS_IN_WORD = /^[\p{L}\p{N}\p{M}_]/u;

/** Lower case with every offset unchanged. Only İ grows when lowered, and only Σ depends on its neighbours. */
export function foldCase(text: string): string {
  return text.replace(/İ/g, "i").toLowerCase().replace(/ς/g, "σ");
}

export function isInsideWord(text: string, offset: number): boolean {
  return ENDS_IN_WORD.test(text.slice(Math.max(0, offset - 2), offset)) &&
    STARTS_IN_WORD.test(text.slice(offset, offset + 2));
}

/** The offsets of `needle`, which is not empty. */
export function* matchLiteral(
  text: string,
  needle: string,
  { wholeWord = false, overlapping = false }: { wholeWord?: boolean; overlapping?: boolean } = {},
): Generator<number> {
  for (let at = text.indexOf(needle); at >= 0;) {
    const counts = !wholeWord || !(isInsideWord(text, at) || isInsideWord(text, at + needle.length));
    if (counts) yield at;
    at = text.indexOf(needle, at + (counts && !overlapping ? needle.length : 1));
  }
}
