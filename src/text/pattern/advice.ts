// Why a valid regex may have found nothing.
import { clipChars } from "../clip.ts";

/** Sentences on spellings that mean something else in grep or sed. Each quotes the spelling to use here. */
export function patternAdvice(pattern: string): string[] {
  const respelled = (spelling: RegExp, ours: (found: string) => string): string | undefined => {
    const changed = pattern.split("\\\\").map((part) => part.replace(spelling, ours)).join("\\\\");
    return changed === pattern ? undefined : clipChars(changed, 120);
  };
  // A lone \( is nearly always meant as a bracket, so only the other escapes give a basic regex away.
  const isBasic = respelled(/\\\||[\])*w.]\\[+?]|\\\{\d+,?\d*\\\}|\\\(.*[*\]].*\\\)/g, () => "") !== undefined;
  const extended = isBasic && respelled(/\\[|+?(){}]/g, (found) => found[1]);
  const edges = respelled(/\\<(?=[\w[(\\])|(?<=[\w\])+*])\\>/g, () => "\\b");
  const unbounded = /\\b\(?(?!\p{ASCII})\p{L}|(?!\p{ASCII})[\p{L}\p{M}]\)?\\b/u.test(pattern) &&
    respelled(/\\b/g, () => "");
  return [
    extended && `Here a backslash makes | + ? ( ) { } plain characters. For grep's meaning, write ${extended}`,
    edges && `Here \\< and \\> are plain characters. For the edges of a word, write ${edges}`,
    unbounded && `\\b knows only ASCII letters. Pass whole_word: true with ${unbounded}`,
  ].flatMap((sentence) => sentence ? [`${sentence} instead.`] : []);
}
