import type { Node } from "web-tree-sitter";

/** The faults of indentation in a Python tree. Its grammar accepts them all, though Python does not. */
export function* indentationFaults(root: Node): Generator<{ node: Node; reason: string }> {
  for (const block of [root, ...root.descendantsOfType("block")]) {
    const statements = block.namedChildren.filter(({ isExtra }) => !isExtra);
    if (statements.length === 0 && block !== root) yield { node: block, reason: "an indented block must follow" };
    const column = block === root ? 0 : statements[0]?.startPosition.column;
    const stray = statements.find(({ startPosition }, index) =>
      startPosition.column !== column && startPosition.row > (statements[index - 1]?.endPosition.row ?? -1)
    );
    if (stray) yield { node: stray, reason: "the indentation does not match its block" };
  }
}
