// Which nodes of a tree to show when not all fit.
import type { TreeNode } from "../../search/walk/tree.ts";

/** So many of a folder's files come before anything deeper. The rest share with its subfolders. */
const LEADING_FILES = 50;

/** Every node once, a parent before its children, and so that each first part of the order is a fair picture. */
export function* fairOrder(nodes: readonly TreeNode[]): Generator<TreeNode> {
  const folders = nodes.filter(({ kind }) => kind === "dir");
  const files = nodes.filter(({ kind }) => kind !== "dir");
  yield* roundRobin([folders.values(), files.values().take(LEADING_FILES)]);
  yield* roundRobin([files.values().drop(LEADING_FILES), ...folders.map(({ children = [] }) => fairOrder(children))]);
}

/** What a short source does not use goes to the others. */
function* roundRobin(sources: Iterator<TreeNode>[]): Generator<TreeNode> {
  while (sources.length > 0) {
    const unfinished = [];
    for (const source of sources) {
      const { done, value } = source.next();
      if (done) continue;
      unfinished.push(source);
      yield value;
    }
    sources = unfinished;
  }
}
