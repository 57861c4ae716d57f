import type { Node } from "../../parse.ts";

/** What one node defines. */
export interface Defined {
  name: Node;
  kind: string;
  /** The type that it belongs to, where that is written beside it instead of around it. */
  owner?: string;
}

/** How one language's trees show definitions. */
export interface Definer {
  /** By node type: the kind, if the node's `name` field is all there is to it, or else a function. */
  nodes: Record<string, string | ((node: Node) => Defined | Defined[] | undefined)>;
  /** Types of parent whose lines are the definition's, unless they hold several: `export`, `template <…>`. */
  wrappers?: string[];
  /** The type of the siblings before a definition that belong to it. */
  prefix?: string;
}

export function defined(name: Node | null | undefined, kind: string, owner?: string): Defined | undefined {
  return name ? { name, kind, owner } : undefined;
}

export function field(node: Node | null | undefined, name: string): Node | undefined {
  return node?.childForFieldName(name) ?? undefined;
}

/** `Stack` for `*Stack[T]`, `&'a Stack<T>` or `store::Stack`. */
export function typeName(type: Node | undefined): string | undefined {
  return type && (type.descendantsOfType("type_identifier")[0] ?? type).text;
}
