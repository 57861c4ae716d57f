// JavaScript, TypeScript and TSX.
import type { Node } from "../../parse.ts";
import { type Defined, defined, type Definer, field } from "./definer.ts";

const VALUE_KINDS = new Map([
  ["arrow_function", "function"],
  ["function_expression", "function"],
  ["generator_function", "function"],
  ["class", "class"],
]);
const TOP_LEVEL = ["program", "export_statement", "ambient_declaration"];
const TRANSPARENT = ["parenthesized_expression", "as_expression", "satisfies_expression"];
const HOLDERS = ["variable_declarator", "pair", "field_definition", "public_field_definition"];

function kindOf(value: Node | null | undefined): string | undefined {
  while (value && TRANSPARENT.includes(value.type)) value = value.firstNamedChild;
  return VALUE_KINDS.get(value?.type ?? "");
}

function variable(node: Node): Defined | undefined {
  const [name, value] = [field(node, "name"), field(node, "value")];
  if (name?.type !== "identifier") return undefined;
  const kind = kindOf(value);
  if (kind) return { name, kind };
  const declaration = node.parent!;
  if (!TOP_LEVEL.includes(declaration.parent?.type ?? "") || field(value, "function")?.text === "require") return;
  return { name, kind: declaration.firstChild?.type === "const" ? "constant" : "variable" };
}

function member(node: Node): Defined | undefined {
  const kind = kindOf(field(node, "value"));
  const name = field(node, "name") ?? field(node, "property") ?? field(node, "key");
  return kind ? defined(name, kind === "function" ? "method" : kind) : undefined;
}

/** `exports.total = function () {}` and `Cart.prototype.total = …`. */
function assignment(node: Node): Defined | undefined {
  const [target, kind] = [field(node, "left"), kindOf(field(node, "right"))];
  if (!kind || (target?.text === "module.exports" && field(field(node, "right"), "name"))) return undefined;
  if (target?.type === "identifier") return { name: target, kind };
  const object = field(target, "object")?.text ?? "";
  const plain = /^[\w$.]+$/.test(object) && !/^(this|exports|module|module\.exports)$/.test(object);
  const owner = plain ? object.replace(/\.prototype$/, "") : undefined;
  return defined(field(target, "property"), owner && kind === "function" ? "method" : kind, owner);
}

/** A function or class as a value. It takes its variable's or property's name, or else its own, or `default`. */
function expression(node: Node): Defined | undefined {
  let parent = node.parent!;
  while (TRANSPARENT.includes(parent.type)) parent = parent.parent!;
  if (HOLDERS.includes(parent.type) || (parent.type === "assignment_expression" && assignment(parent))) return;
  const keyword = parent.type === "export_statement" ? parent.children.find(({ type }) => type === "default") : null;
  return defined(field(node, "name") ?? keyword, kindOf(node)!);
}

export const SCRIPTS: Definer = {
  nodes: {
    class_declaration: "class",
    abstract_class_declaration: "class",
    function_declaration: "function",
    generator_function_declaration: "function",
    function_signature: "function",
    method_definition: "method",
    abstract_method_signature: "method",
    method_signature: "method",
    interface_declaration: "interface",
    enum_declaration: "enum",
    type_alias_declaration: "type",
    internal_module: "namespace",
    module: "module",
    variable_declarator: variable,
    pair: member,
    field_definition: member,
    public_field_definition: member,
    assignment_expression: assignment,
    ...Object.fromEntries(VALUE_KINDS.keys().map((type) => [type, expression])),
  },
  wrappers: [
    "export_statement",
    "ambient_declaration",
    "lexical_declaration",
    "variable_declaration",
    "expression_statement",
  ],
  prefix: "decorator",
};
