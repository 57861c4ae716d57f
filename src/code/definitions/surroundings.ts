// The parts of a definition that a reader wants beside its name: its signature and its comment.
import { clipChars } from "../../text/clip.ts";
import type { Node } from "../parse.ts";
import { field } from "./grammars/definer.ts";

const LONGEST_SIGNATURE = 160;
const BODY = /^(function_body|script_block|arrow_expression_clause|\{)$/;
/** A comment at the top of a file that is about the file. */
const FILE_HEADER = /^#!|^\/\/!|^\/\*!|coding[:=]|copyright|SPDX-|@license|@file\b/i;
const WIDEST_INDENT = 200;

export function signatureOf(definition: Node, name: Node, text: string): string | undefined {
  const value = field(definition, "value") ?? field(definition, "right");
  const node = value ?? definition;
  const body = field(node, "body") ?? node.children.find(({ type }) => BODY.test(type));
  if (value && !body) return undefined;
  const start = value?.startIndex ?? name.endIndex;
  let last = body ? body.previousSibling : node.lastChild;
  while (last && /comment|^end$/.test(last.type)) last = last.previousSibling;
  const end = Math.min(last?.endIndex ?? start, start + 8 * LONGEST_SIGNATURE);
  const written = text.slice(start, end).replace(/(^|\s)(\/\/|# ).*|\/\*[^]*?\*\//g, "").replace(/\s+/g, " ")
    .replace(/([(<]) |,? (?=\))/g, "$1").replace(/^ ?(async ?)?(function\b[\w$* ]*)?| ?(=>|[:;=])? ?$/g, "");
  if (written === "") return undefined;
  const signature = /^[(<[?]/.test(written) ? written : `(${written})`;
  return signature.length > LONGEST_SIGNATURE ? `${clipChars(signature, LONGEST_SIGNATURE)}…` : signature;
}

/** The first line of the comments that stand on lines of their own directly above a node. */
export function commentLineAbove(node: Node, text: string): number | undefined {
  const root = node.tree.rootNode;
  let line: number | undefined;
  for (let start = node.startIndex;;) {
    const gap = /\S[ \t]*\r?\n[ \t]*$/.exec(text.slice(Math.max(0, start - WIDEST_INDENT), start));
    const last = gap && start - gap[0].length;
    let comment = last === null ? null : root.descendantForIndex(last, last + 1);
    while (comment?.parent?.type.includes("comment")) comment = comment.parent;
    if (!comment?.type.includes("comment")) return line;
    const { startIndex, startPosition: { row, column } } = comment;
    if (text.slice(startIndex - column, startIndex).trim() !== "") return line;
    if (row < 2 && FILE_HEADER.test(comment.text)) return undefined;
    line = row + 1;
    start = startIndex;
  }
}
