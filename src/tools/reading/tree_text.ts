export interface TreeRow<Node> {
  node: Node;
  /** The `│   ├── ` that goes before the node's label. */
  branch: string;
}

/** The rows of a tree, top to bottom. */
export function* treeRows<Node extends { children?: readonly Node[] }>(
  nodes: readonly Node[],
  indent = "",
): Generator<TreeRow<Node>> {
  for (const [index, node] of nodes.entries()) {
    const last = index === nodes.length - 1;
    yield { node, branch: indent + (last ? "└── " : "├── ") };
    if (node.children) yield* treeRows(node.children, indent + (last ? "    " : "│   "));
  }
}
