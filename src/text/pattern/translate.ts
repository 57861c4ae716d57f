// Rewrites a regex as people type it, in the dialect of sed, grep, Python, Go or Rust, for JavaScript's Unicode mode.
import { ESCAPE, escapeRegex, translateClass, translateEscape, UnknownSpelling } from "./escapes.ts";

/** How `\A` and `\z` come out. They differ from `^` and `$` so that a search by lines can tell them apart. */
export const TEXT_START = "(?<=^)";
export const TEXT_END = "(?=$)";
/** Past this length, letters match only in the form that was typed: the engine refuses a regex with too many groups. */
const LONGEST_IN_BOTH_FORMS = 2000;

const TOKEN = new RegExp(
  [
    String.raw`\\Q[^]*?(?:\\E|$)`,
    String.raw`\\b\{[a-z-]+\}`,
    ESCAPE,
    // A `]` comes first in `[]a]` and `[^]]`, but ends JavaScript's `[^]`.
    String.raw`\[(?:\^\](?=\[?\])|\](?=[^\]]*\]))?(?:\[:\^?\w+:\]|\\[^]|[^\]\\])*\]`,
    String.raw`\(\?(?:#[^)]*\)|P=\w+\)|P?<(?![=!])[^>]*>|<?[=!]|>|[a-zA-Z]*(?:-[a-zA-Z]+)?[:)])`,
    String.raw`(?:[*+?]|\{(?:\d+(?:,\d*)?|,\d+)\})[?+]?`,
    // A letter with its marks, or the letters of one Hangul syllable.
    String.raw`[\p{L}\p{N}][\p{M}\u1160-\u11ff]*`,
    "[^]",
  ].join("|"),
  "uy",
);

/** The flags in force in one group. */
interface Scope {
  dotAll: boolean;
  multiline: boolean;
  verbose: boolean;
  /** The groups, such as `(?i:`, that stand for a `(?i)` in the middle of this one. */
  opened: string[];
}

/**
 * The result needs the flag `u`, and neither `m` nor `s`. Only LF ends a line in it. `^` and `$` match at each line if
 * `anchors` is "line". Throws `UnknownSpelling`.
 */
export function translatePattern(pattern: string, anchors: "line" | "text"): { source: string; ignoreCase: boolean } {
  const leading = /^\(\?[msxu]*i[imsxu]*\)/.exec(pattern)?.[0] ?? "";
  const typed = leading.replaceAll("i", "") + pattern.slice(leading.length);
  const inBothForms = typed.length <= LONGEST_IN_BOTH_FORMS;
  const scopes: Scope[] = [{ dotAll: false, multiline: true, verbose: false, opened: [] }];
  const closing = ({ opened }: Scope): string => ")".repeat(opened.length);

  function translate(token: string, scope: Scope): string {
    const byLine = anchors === "line";
    switch (token) {
      case ".":
        return scope.dotAll ? "[^]" : "[^\\n]";
      case "^":
        return !scope.multiline ? TEXT_START : byLine ? "(?<=^|\\n)" : "^";
      case "$":
        return !scope.multiline ? TEXT_END : byLine ? "(?=$|\\n)" : "$";
      case "\\A":
        return TEXT_START;
      case "\\z":
      case "\\Z":
        return TEXT_END;
      case "|":
        return `${closing(scope)}|${scope.opened.join("")}`;
      case ")":
        return scopes.length > 1 ? `${closing(scopes.pop()!)})` : token;
      case "[":
        throw new UnknownSpelling("a [ is never closed. Write \\[ for the character");
    }
    if (token.startsWith("\\Q")) return escapeRegex(token.slice(2).replace(/\\E$/, ""));
    if (token.startsWith("\\b{")) throw new UnknownSpelling(`${token} is not known here. Write \\b`);
    if (token.startsWith("\\")) return translateEscape(token);
    if (token.startsWith("(")) return translateOpening(token, scopes);
    if (token.startsWith("[")) {
      const { source, letters } = translateClass(token);
      return anyOf([...inBothForms ? letters.flatMap(otherForms) : [], source]);
    }
    if (/^([*+?]|\{.)/.test(token)) return translateRepeat(token);
    return anyOf([escapeRegex(token), ...inBothForms ? otherForms(token) : []]);
  }

  let source = "";
  for (let at = 0; at < typed.length;) {
    const scope = scopes.at(-1)!;
    TOKEN.lastIndex = at;
    const [token] = TOKEN.exec(typed)!;
    at += token.length;
    if (scope.verbose && token === "#") at = typed.indexOf("\n", at) + 1 || typed.length;
    else if (!scope.verbose || token.trim() !== "") source += translate(token, scope);
  }
  return { source: source + closing(scopes[0]), ignoreCase: leading !== "" };
}

/** Translates what starts with `(`, and opens its scope or sets its flags. */
function translateOpening(token: string, scopes: Scope[]): string {
  if (token.startsWith("(?#")) return "";
  if (token.startsWith("(?P=")) return `\\k<${token.slice(4, -1)}>`;
  if (token === "(?>") throw new UnknownSpelling("there are no atomic groups here. Write (?:...)");
  if (!token.endsWith(")")) scopes.push({ ...scopes.at(-1)!, opened: [] });
  const flags = /^\(\?(\w*)-?(\w*)[:)]$/.exec(token);
  if (!flags) return token.replace("(?P<", "(?<");

  const [, on, off] = flags;
  if (/[^imsxu]/.test(on + off)) throw new UnknownSpelling(`${token} has an unknown flag. Write i, m, s or x`);
  const scope = scopes.at(-1)!;
  for (const [flag, name] of [["s", "dotAll"], ["m", "multiline"], ["x", "verbose"]] as const) {
    if ((on + off).includes(flag)) scope[name] = on.includes(flag);
  }
  const group = on.includes("i") ? "(?i:" : off.includes("i") ? "(?-i:" : "(?:";
  if (token.endsWith(":")) return group;
  if (group === "(?:") return "";
  scope.opened.push(group);
  return group;
}

function translateRepeat(token: string): string {
  if (token.length > 1 && token.endsWith("+")) {
    throw new UnknownSpelling(`there are no possessive repeats here. Write ${token.slice(0, -1)}, or \\+ for a plus`);
  }
  return token.replace("{,", "{0,");
}

/** The source for a composed letter's decomposed form, or the reverse. It never matches part of a longer letter. */
function otherForms(letter: string): string[] {
  if (letter.length === 1 && letter < "\xc0") return [];
  const forms = [letter.normalize("NFC"), letter.normalize("NFD")];
  if (!forms.includes(letter)) return [];
  return forms.filter((form) => form !== letter).map((form) => `${escapeRegex(form)}(?![\\p{M}\\u11a8-\\u11ff])`);
}

function anyOf(sources: string[]): string {
  return sources.length === 1 ? sources[0] : `(?:${sources.join("|")})`;
}
