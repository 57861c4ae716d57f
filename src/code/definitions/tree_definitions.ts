import type { Grammar } from "../../threads/broker_messages.ts";
import type { Code, Node } from "../parse.ts";
import type { Definition } from "./definition.ts";
import { DEFINERS } from "./grammars/by_grammar.ts";
import { type Defined, defined, type Definer, field } from "./grammars/definer.ts";
import { withTestBlocks } from "./grammars/test_blocks.ts";
import { commentLineAbove, signatureOf } from "./surroundings.ts";

const HAS_METHODS = new Set(["class", "struct", "union", "trait", "impl"]);

/** The definitions of a tree, in order. Partial if it has syntax errors. */
export function definitionsIn(
  root: Node,
  grammar: Grammar,
  { text, withTests }: Code & { withTests?: boolean },
): { definitions: Definition[]; partial: boolean } {
  const definer = withTests ? withTestBlocks(DEFINERS[grammar], grammar) : DEFINERS[grammar];
  const definitions: Definition[] = [];
  const around: { definition: Definition; end: number }[] = [];
  for (const node of root.descendantsOfType(Object.keys(definer.nodes))) {
    const found = definedBy(node, definer);
    if (found.length === 0) continue;
    while (around.length > 0 && around.at(-1)!.end <= node.startIndex) around.pop();
    const outer = around.at(-1)?.definition;
    const lines = extentOf(node, definer, text);
    for (const { name: nameNode, kind, owner } of found) {
      const name = nameOf(nameNode);
      const definition = {
        name,
        qualified: [outer?.qualified, owner, name].filter(Boolean).join("."),
        kind: kind === "function" && HAS_METHODS.has(outer?.kind ?? "") ? "method" : kind,
        line: nameNode.startPosition.row + 1,
        col: nameNode.startPosition.column + 1,
        ...lines,
        depth: around.length,
        signature: /function|method|constructor/.test(kind) ? signatureOf(node, nameNode, text) : undefined,
      };
      definitions.push(definition);
    }
    // The struct in a typedef is beside that name, not a member of it.
    if (node.type !== "type_definition") around.push({ definition: definitions.at(-1)!, end: node.endIndex });
  }
  return { definitions: definitions.sort((a, b) => a.line - b.line || a.col - b.col), partial: root.hasError };
}

function definedBy(node: Node, { nodes }: Definer): Defined[] {
  // A keyword can have the same type as the node that it starts.
  if (!node.isNamed) return [];
  const rule = nodes[node.type];
  const found = typeof rule === "string" ? defined(field(node, "name"), rule) : rule(node);
  return [found ?? []].flat().filter(({ name }) => name.endIndex > name.startIndex);
}

function nameOf({ text, type }: Node): string {
  const name = /^(template_)?string$/.test(type)
    ? text.slice(1, -1)
    : type === "operator_cast"
    ? text.split("(")[0]
    : text;
  return name.replace(/\s+/g, " ").trim();
}

type Extent = Pick<Definition, "startLine" | "endLine" | "commentLine" | "offsets" | "hasError">;

function extentOf(node: Node, { wrappers = [], prefix }: Definer, text: string): Extent {
  let whole = node;
  for (let parent; (parent = whole.parent) && wrappers.includes(parent.type) && holdsOnly(parent, whole);) {
    whole = parent;
  }
  let first = whole;
  for (let before: Node | null = whole; prefix && (before = before.previousNamedSibling);) {
    if (before.type === prefix) first = before;
    else if (!before.type.endsWith("comment")) break;
  }
  // A directive ends after its line end.
  const { row, column } = whole.endPosition;
  return {
    startLine: first.startPosition.row + 1,
    endLine: column === 0 ? row : row + 1,
    commentLine: commentLineAbove(first, text),
    offsets: { start: first.startIndex, end: whole.endIndex },
    hasError: whole.hasError || whole.parent?.isError,
  };
}

function holdsOnly(parent: Node, child: Node): boolean {
  // Minified code declares thousands of names at once, and looking through them all for each would be quadratic.
  if (parent.childCount > 100) return false;
  return !parent.children.some(({ type, id }) => type === "(" || (type === child.type && id !== child.id));
}
