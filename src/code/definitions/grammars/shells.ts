import type { Node } from "../../parse.ts";
import { type Defined, defined, type Definer } from "./definer.ts";

/** PowerShell's grammar gives names no field. */
function named(type: string, kind: string): (node: Node) => Defined | undefined {
  return (node) => defined(node.namedChildren.find((child) => child.type === type), kind);
}

export const BASH: Definer = { nodes: { function_definition: "function" } };

export const POWERSHELL: Definer = {
  nodes: {
    function_statement: named("function_name", "function"),
    class_statement: named("simple_name", "class"),
    class_method_definition: named("simple_name", "method"),
    enum_statement: named("simple_name", "enum"),
  },
};
