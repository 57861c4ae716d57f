// Where a name is written as code.
import type { Node } from "web-tree-sitter";
import { compute } from "../../threads/compute.ts";
import { defineTask } from "../../threads/task.ts";
import { placeOf, placesAt } from "../checks/finding.ts";
import { languageOf } from "../languages.ts";
import { type Code, examineTree, type ParseContext, treeTask } from "../parse.ts";

export interface Use {
  name: string;
  line: number;
  col: number;
}

export interface Sought {
  /** The offsets of everything that might be the name, in ascending order. */
  offsets: readonly number[];
  /** Tests a whole token. */
  isSought: RegExp;
}

/** Tokens that are prose or data. Code that is interpolated into a string has tokens of its own. */
const NOT_CODE = /comment|string|heredoc|nowdoc|regex|char|rune|text$|escape|_content$/;
const QUOTED_OR_WORD = String.raw`'(?:[^'\\\n]|\\.)*'|[\p{L}\p{N}_$]+`;
const SQL_TOKEN = new RegExp(String.raw`--.*|/\*[^]*?(?:\*/|$)|${QUOTED_OR_WORD}`, "gu");
const MACRO_TOKEN = new RegExp(String.raw`//.*|/\*[^]*?(?:\*/|$)|"(?:[^"\\\n]|\\.)*"|${QUOTED_OR_WORD}`, "gu");

export const findUses = treeTask("uses", (root, _language, { offsets, isSought }: Code & Sought): Use[] => {
  const tokens = new Map<number, Node>();
  for (const offset of offsets) {
    const token = root.descendantForIndex(offset, offset + 1);
    if (token) tokens.set(token.id, token);
  }
  return [...tokens.values()].flatMap((token) => usesIn(token, isSought));
});

export const findSqlUses = defineTask({
  name: "sql_uses",
  hint: "Search its text.",
  size: ({ text }: Code & Sought) => text.length,
  run: ({ text, isSought }) => wordsIn(text, SQL_TOKEN, isSought),
});

/** Every place outside comments and strings, in order. Undefined if the file could not be parsed. */
export function usesOf(context: ParseContext, name: string, text: string, sought: Sought): Promise<Use[] | undefined> {
  const input = { name, text, ...sought };
  return languageOf(name) === "sql" ? compute(context.job, findSqlUses, input) : examineTree(context, findUses, input);
}

function usesIn(token: Node, isSought: RegExp): Use[] {
  const { line, col } = placeOf(token);
  // The C grammars leave the body of a macro as one piece of text.
  if (token.type === "preproc_arg") {
    return wordsIn(token.text, MACRO_TOKEN, isSought)
      .map((use) => ({ ...use, line: line + use.line - 1, col: use.line === 1 ? col + use.col - 1 : use.col }));
  }
  if (token.childCount > 0 || NOT_CODE.test(token.type)) return [];
  const name = token.text.replace(/^:/, "");
  return isSought.test(name) ? [{ name, line, col }] : [];
}

function wordsIn(text: string, tokens: RegExp, isSought: RegExp): Use[] {
  const words = [...text.matchAll(tokens)].filter(([token]) => isSought.test(token));
  return placesAt(text, words.map(({ index }) => index)).map((place, at) => ({ name: words[at][0], ...place }));
}
