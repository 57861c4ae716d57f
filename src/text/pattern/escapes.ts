// The escapes and character classes of other regex dialects, in JavaScript's Unicode mode.

/** Thrown for a spelling that has no single meaning. The message says what to write instead. */
export class UnknownSpelling extends Error {}

/** One escape, with its argument. */
export const ESCAPE = String.raw`\\(?:[pPxu]\{[^}]*\}|[pP][A-Z]|U\p{AHex}{8}|u\p{AHex}{4}|x\p{AHex}{2}|k<[^>]*>` +
  String.raw`|c[A-Za-z]|0[0-7]{0,2}|[^]|$)`;
const CLASS_MEMBER = new RegExp(String.raw`\[:\^?\w+:\]|${ESCAPE}|[^]`, "gu");
const STANDS_FOR_MANY = /^(\\[dDsSwWpP]|\[:)/;

/** Letters are those of every script, as in grep and sed. */
const POSIX_CLASSES: ReadonlyMap<string, string> = new Map(Object.entries({
  alnum: String.raw`\p{Alphabetic}\d`,
  alpha: String.raw`\p{Alphabetic}`,
  ascii: String.raw`\p{ASCII}`,
  blank: String.raw`\t\p{Zs}`,
  cntrl: String.raw`\p{Cc}`,
  digit: String.raw`\d`,
  graph: String.raw`\p{L}\p{M}\p{N}\p{P}\p{S}`,
  lower: String.raw`\p{Lowercase}`,
  print: String.raw`\p{L}\p{M}\p{N}\p{P}\p{S}\p{Zs}`,
  punct: String.raw`\p{P}\p{S}`,
  space: String.raw`\s`,
  upper: String.raw`\p{Uppercase}`,
  word: String.raw`\w`,
  xdigit: String.raw`\p{AHex}`,
}));

const INSTEAD: Readonly<Record<string, string>> = {
  e: String.raw`\x1b`,
  h: String.raw`[ \t]`,
  H: String.raw`[^ \t]`,
  K: "a lookbehind, (?<=...)",
  N: String.raw`[^\n]`,
  R: String.raw`\n`,
  X: String.raw`\P{M}\p{M}*`,
};

/** The source of a regex that matches just `text`. */
export function escapeRegex(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}

/** Translates one `ESCAPE`. The engine judges what passes unchanged. */
export function translateEscape(escape: string): string {
  const [letter = "", ...others] = escape.slice(1);
  const rest = others.join("");
  if (letter === "") return escape;
  if (!/[A-Za-z\d]/.test(letter)) return escapeRegex(letter);
  if (letter === "a") return "\\x07";
  if (letter === "0") return `\\u{${parseInt(`0${rest}`, 8).toString(16)}}`;
  if (/[pP]/.test(letter) && rest) return translateProperty(letter, rest.replace(/[{}]/g, ""));
  if (letter === "U" && rest) return `\\u{${rest}}`;
  if (letter === "x" && rest.startsWith("{")) return `\\u${rest}`;
  if (rest || /[bBdDfnrsStvwW1-9]/.test(letter)) return escape;
  const meant = letter in INSTEAD ? `${INSTEAD[letter]}, or ` : "";
  throw new UnknownSpelling(`${escape} is not an escape here. Write ${meant}\\${escape} for a backslash and ${letter}`);
}

/** `\p{Han}` and `\p{greek}` name scripts, and `\p{^L}` is `\P{L}`. */
function translateProperty(letter: string, typed: string): string {
  const isNegated = (letter === "P") !== typed.startsWith("^");
  const name = typed.replace(/^\^/, "").replace(/^Is(?=[A-Z])/, "");
  const capitalised = name.replace(/^./, (first) => first.toUpperCase());
  const known = [name, capitalised, `Script=${capitalised}`].find(isProperty);
  if (known) return `\\${isNegated ? "P" : "p"}{${known}}`;
  throw new UnknownSpelling(`${typed} is not a Unicode property. Write one such as \\p{L} or \\p{Script=Han}`);
}

function isProperty(name: string): boolean {
  try {
    return new RegExp(`\\p{${name}}`, "u").unicode;
  } catch {
    return false;
  }
}

/** Translates a whole `[...]`. `letters` are the members that stand for themselves, outside any range. */
export function translateClass(typed: string): { source: string; letters: string[] } {
  if (POSIX_CLASSES.has(/^\[:(\w+):\]$/.exec(typed)?.[1] ?? "")) {
    throw new UnknownSpelling(`${typed} works only inside a class. Write [${typed}]`);
  }
  if (/(&&|--)\[\^/.test(typed)) {
    throw new UnknownSpelling("classes cannot be combined. Write a lookahead, as in (?![aeiou])[a-z]");
  }
  const opening = typed.startsWith("[^") ? "[^" : "[";
  const members = typed.slice(opening.length, -1).match(CLASS_MEMBER) ?? [];
  const letters: string[] = [];
  let source = opening;
  for (let at = 0; at < members.length; at++) {
    const [first, dash, last] = members.slice(at, at + 3);
    source += translateMember(first);
    if (dash !== "-" || last === undefined) {
      letters.push(first);
      continue;
    }
    const isRange = !STANDS_FOR_MANY.test(first) && !STANDS_FOR_MANY.test(last);
    source += `${isRange ? "-" : "\\-"}${translateMember(last)}`;
    at += 2;
  }
  return { source: `${source}]`, letters: opening === "[" ? letters : [] };
}

function translateMember(member: string): string {
  if (member === "-" || member === "\\-") return "\\-";
  if (member.startsWith("\\")) return translateEscape(member);
  if (!member.startsWith("[:")) return escapeRegex(member);
  const known = POSIX_CLASSES.get(member.slice(2, -2));
  if (known) return known;
  throw new UnknownSpelling(`${member} is not a known class. Write one such as [[:alpha:]] or [^[:alpha:]]`);
}
