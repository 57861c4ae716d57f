// Rules and roots as people type them, often in a client's config, where no shell expands or unquotes anything.
import type { Machine } from "../base/machine.ts";
import { expandBraces } from "../text/glob/braces.ts";

const HOME = /^(?:~|\$HOME|\$\{HOME\}|%USERPROFILE%|\$env:USERPROFILE)(?=[\\/]|$)/i;
/** A backslash between names. One that starts a name, or comes before a blank or a closing bracket, is an escape. */
const SEPARATOR = /(?<=[^\\/])\\+(?![ \]}\\])/g;

/** Without blanks and quotes around it, and with `~` for any spelling of the home folder. */
export function asMeant(typed: string): string {
  const bare = typed.replace(/^\s+|(?<!\\)\s+$/g, "").replace(/^(["'])(.+)\1$/s, "$2");
  return HOME.test(bare) ? bare.replace(HOME, "~").replace(SEPARATOR, "/") : bare;
}

/** Every pattern that a rule stands for, the typed one first. Throws VALIDATION if its braces stand for too many. */
export function readingsOf(typed: string, os: Machine["os"]): string[] {
  const meant = asMeant(typed);
  const slashed = os === "windows" ? meant.replaceAll("\\", "/") : meant.replace(SEPARATOR, "/");
  // A reading must never become an exception, which would open what another rule closes.
  const others = [meant, slashed].flatMap(expandBraces).map((reading) => asMeant(reading).replace(/^!/, "[\\!]"));
  return [...new Set([typed, ...others])].filter((reading) => reading !== "");
}

/** Why a rule probably does not mean what was typed, and what to write. */
export function doubtAbout(typed: string): string | undefined {
  const rule = asMeant(typed);
  const plain = rule.replace(/\\[ [\]{}]|\[[^\]/]+\]/g, "_");
  const outsideBraces = plain.replace(/\{.*\}/g, "_");
  const doubts: [boolean, string][] = [
    [/[,;|]|\/ +\S| \*\./.test(outsideBraces), "is one pattern, not a list. Give each its own rule, or write {a,b}"],
    [
      /\$\{\w+\}|\$[A-Z_]{2,}([\\/]|$)|%\w+%|^~\w+\//.test(plain),
      "has a variable, and only the home folder's is expanded",
    ],
    [/^\^|\$$|\.[*+]\\\./.test(plain), "looks like a regex. Write a glob such as *.sql"],
    [/(^|[\\/])\.\.([\\/]|$)/.test(plain), "has .. in it. Write the path from the root, or in full"],
    [/[[{}"]|^'/.test(outsideBraces), "has a bracket, brace or quote that is not closed"],
    [rule.includes("\ufffd"), "holds a character that was lost on its way here"],
  ];
  return doubts.find(([applies]) => applies)?.[1];
}
