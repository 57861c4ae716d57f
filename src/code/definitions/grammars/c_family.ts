// C and C++.
import type { Node } from "../../parse.ts";
import { type Defined, defined, type Definer, field } from "./definer.ts";

const NAMES = /^((field_|type_)?identifier|primitive_type|destructor_name|operator_name|operator_cast)$/;
const STATEMENTS = /^(if|for|while|switch|_*catch)$/;

/** The innermost name of a declarator such as `*(*Shop::find(int))[2]`. */
function declared(declarator: Node | undefined, kind: string): Defined | undefined {
  const owners = [];
  let node = declarator;
  while (node && !NAMES.test(node.type)) {
    const scope = field(node, "scope");
    if (scope) owners.push((field(scope, "name") ?? scope).text);
    const inner = node.namedChildren.find(({ type }) => NAMES.test(type) || type.endsWith("declarator"));
    node = field(node, "declarator") ?? field(node, "name") ?? inner;
  }
  return defined(node, kind === "function" && owners.length > 0 ? "method" : kind, owners.join(".") || undefined);
}

function functionDefinition(node: Node): Defined | undefined {
  const declarator = field(node, "declarator");
  const type = field(node, "type");
  // A macro is taken for a function's type in `class API Shop {`, and for its name in `for_each(item) {`.
  if (declarator?.type === "identifier") {
    const kind = /^(class|struct)_specifier$/.exec(type?.type ?? "")?.[1];
    return kind ? { name: declarator, kind } : undefined;
  }
  if (declarator?.type === "parenthesized_declarator" && declarator.firstNamedChild?.type === "identifier") {
    return isInFunction(node) ? undefined : defined(type, "function");
  }
  // With a macro before a constructor, its last initializer is taken for its declarator.
  const skipped = node.children.find(({ isError }) => isError)?.firstNamedChild;
  const isConstructor = skipped?.type === "function_declarator" && skipped.nextSibling?.type === ":";
  const found = declared(isConstructor ? skipped : declarator, "function");
  return found && !STATEMENTS.test(found.name.text) ? found : undefined;
}

function isInFunction(node: Node): boolean {
  let parent = node.parent;
  while (parent && parent.type !== "compound_statement") parent = parent.parent;
  return parent !== null;
}

/** Without a body it only mentions the type. */
const withBody = (kind: string) => (node: Node): Defined | undefined =>
  field(node, "body") && declared(field(node, "name"), kind);

function typedef(node: Node): Defined[] {
  const type = field(node, "type");
  // In `typedef u32 __bitwise le32` the macro is taken for the name, and the name for an error.
  const last = node.lastNamedChild;
  const macro = /^(__|[A-Z_]+$)/.test(field(node, "declarator")?.text ?? "");
  if (macro && last?.isError && /^\w+$/.test(last.text)) return [{ name: last, kind: "type" }];
  const tag = field(type, "body") && field(type, "name")?.text;
  return node.childrenForFieldName("declarator").flatMap((declarator) => declared(declarator, "type") ?? [])
    .filter(({ name }) => name.text !== tag);
}

export const C_FAMILY: Definer = {
  nodes: {
    function_definition: functionDefinition,
    class_specifier: withBody("class"),
    struct_specifier: withBody("struct"),
    union_specifier: withBody("union"),
    enum_specifier: withBody("enum"),
    type_definition: typedef,
    alias_declaration: "type",
    concept_definition: "concept",
    namespace_definition: "namespace",
    preproc_def: "macro",
    preproc_function_def: "macro",
  },
  wrappers: ["template_declaration", "type_definition", "friend_declaration"],
};
