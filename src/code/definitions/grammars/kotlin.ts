import { defined, type Definer, field } from "./definer.ts";

export const KOTLIN: Definer = {
  nodes: {
    class_declaration(node) {
      const types = node.children.map(({ type }) => type);
      const kind = types.includes("interface") ? "interface" : types.includes("enum_class_body") ? "enum" : "class";
      return defined(field(node, "name"), kind);
    },
    object_declaration: "class",
    function_declaration: "function",
    type_alias: (node) => defined(field(node, "type"), "type"),
    property_declaration(node) {
      if (!/^(source_file|class_body|enum_class_body)$/.test(node.parent!.type)) return undefined;
      const variable = node.namedChildren.find(({ type }) => type === "variable_declaration");
      return defined(variable?.firstNamedChild, "property");
    },
  },
};
