import { printable } from "../base/wording.ts";
import type { TreeNode } from "../search/walk/tree.ts";

const MARKS = { file: "", dir: "/", link: " (link, not followed)", other: " (pipe, socket or device)" };

export function label({ name, kind, unlisted }: Pick<TreeNode, "name" | "kind" | "unlisted">): string {
  return printable(name) + MARKS[kind] + (unlisted ? ` (not listed: ${unlisted})` : "");
}

export interface TreeRow<Item> {
  node: Item;
  /** The `│   ├── ` that goes before the node's label. */
  branch: string;
}

/** The rows of a tree, top to bottom. `compact` indents with blanks, and draws no lines. */
export function* treeRows<Item extends { children?: readonly Item[] }>(
  nodes: readonly Item[],
  compact: boolean,
  indent = "",
): Generator<TreeRow<Item>> {
  for (const [index, node] of nodes.entries()) {
    const last = index === nodes.length - 1;
    yield { node, branch: indent + (compact ? "  " : last ? "└── " : "├── ") };
    if (node.children) yield* treeRows(node.children, compact, indent + (compact ? "  " : last ? "    " : "│   "));
  }
}
