// Which of a parser's errors are worth reporting.
import type { Node } from "web-tree-sitter";
import { syntaxErrors } from "../parse.ts";
import { type Finding, type Place, placesAt } from "./finding.ts";

/** Later errors mostly follow from earlier ones. */
const MOST_IN_A_FILE = 5;
/** Signs of macros: a directive other than a plain system include, or a word spelled as macros are. */
const MACROS =
  /^[ \t]*#(?![ \t]*include[ \t]*<[\w.]+>)|\b__\w|\b(?!NULL|EOF|FILE|EXIT_)[A-Z][A-Z\d_]{2,}\b|\bva_arg\b/m;
const C_TOKEN =
  /\/\/.*|\/\*[^]*?(?:\*\/|$(?![^]))|R"(\w*)\([^]*?\)\1"|"(?:[^"\\\n]|\\[^])*"|\b\d[\w']*|'(?:[^'\\\n]|\\.)*'|^[ \t]*#(?:\\\r?\n|\/\*[^]*?\*\/|.)*|[()[\]{}]/gm;
/** These grammars fail on a good deal of correct code. */
const ROUGH_GRAMMARS = ["bash", "powershell", "kotlin"];
const OPENERS: Readonly<Record<string, string>> = { ")": "(", "]": "[", "}": "{" };

/** Undefined if the parser failed but the code may well be right. */
export function syntaxFaults(root: Node, language: string, text: string): Finding[] | undefined {
  // The grammars see C before macros are expanded, when correct code need not parse.
  if (root.hasError && (language === "c" || language === "cpp") && MACROS.test(text)) {
    // Branches may depend on one another, so it is a fault only if brackets are unbalanced in both readings.
    const bracket = unmatchedBracket(text, "all") === undefined ? undefined : unmatchedBracket(text, "one");
    return bracket === undefined ? undefined : [fault(placesAt(text, [bracket])[0], `unmatched ${text[bracket]}`)];
  }
  if (root.hasError && ROUGH_GRAMMARS.includes(language)) return undefined;
  const errors = syntaxErrors(root).filter(({ line }, at, all) => line !== all[at - 1]?.line);
  return errors.slice(0, MOST_IN_A_FILE).map(({ line, col, reason }) => fault({ line, col }, reason));
}

function fault(place: Place, message: string): Finding {
  return { ...place, symbol: "", kind: "syntax_error", message, severity: "error" };
}

/** The offset of a bracket without a partner. `counts` says how many branches of each conditional are read. */
function unmatchedBracket(text: string, counts: "one" | "all"): number | undefined {
  const open: number[] = [];
  const branches: ("taken" | "waiting" | "done")[] = [];
  for (const { 0: token, index } of text.matchAll(C_TOKEN)) {
    const directive = counts === "all" ? null : /^\s*#\s*(if|el|endif)(\s+0\b)?/.exec(token);
    if (directive?.[1] === "if") branches.push(directive[2] ? "waiting" : "taken");
    else if (directive?.[1] === "el") branches.push(branches.pop() === "waiting" ? "taken" : "done");
    else if (directive) branches.pop();
    else if (!/^[()[\]{}]$/.test(token) || branches.some((branch) => branch !== "taken")) continue;
    else if (!(token in OPENERS)) open.push(index);
    else if (text[open.at(-1)!] === OPENERS[token]) open.pop();
    else return open.at(-1) ?? index;
  }
  return open.at(-1);
}
