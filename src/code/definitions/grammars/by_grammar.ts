import type { Grammar } from "../../../threads/broker_messages.ts";
import type { Node } from "../../parse.ts";
import { C_FAMILY } from "./c_family.ts";
import { type Defined, defined, type Definer, field, typeName } from "./definer.ts";
import { KOTLIN } from "./kotlin.ts";
import { SCRIPTS } from "./scripts.ts";
import { BASH, POWERSHELL } from "./shells.ts";

const PYTHON: Definer = {
  nodes: {
    class_definition: "class",
    function_definition: "function",
    type_alias_statement: (node) => defined(field(node, "left")?.descendantsOfType("identifier")[0], "type"),
    assignment(node) {
      const name = field(node, "left");
      if (name?.type !== "identifier") return undefined;
      if (field(node, "right")?.type === "lambda") return { name, kind: "function" };
      if (node.parent?.parent?.type !== "module") return undefined;
      return { name, kind: name.text === name.text.toUpperCase() ? "constant" : "variable" };
    },
  },
  wrappers: ["decorated_definition"],
};

const GO_TYPES: Record<string, string> = { struct_type: "struct", interface_type: "interface" };
const goGlobals = (kind: string) => (node: Node): Defined[] => {
  const declaration = node.parent?.type === "var_spec_list" ? node.parent.parent : node.parent;
  if (declaration?.parent?.type !== "source_file") return [];
  const names = node.childrenForFieldName("name").filter(({ isNamed, text }) => isNamed && text !== "_");
  return names.map((name) => ({ name, kind }));
};

const GO: Definer = {
  nodes: {
    function_declaration: "function",
    method_declaration: (node) => defined(field(node, "name"), "method", typeName(field(node, "receiver"))),
    method_elem: "method",
    type_spec: (node) => defined(field(node, "name"), GO_TYPES[field(node, "type")?.type ?? ""] ?? "type"),
    type_alias: "type",
    const_spec: goGlobals("constant"),
    var_spec: goGlobals("variable"),
  },
  wrappers: ["type_declaration", "const_declaration", "var_declaration"],
};

const RUST: Definer = {
  nodes: {
    function_item: "function",
    function_signature_item: "function",
    struct_item: "struct",
    union_item: "union",
    enum_item: "enum",
    trait_item: "trait",
    impl_item(node) {
      const type = field(node, "type");
      return defined(type?.descendantsOfType("type_identifier")[0] ?? type, "impl");
    },
    type_item: "type",
    associated_type: "type",
    mod_item: "module",
    const_item: "constant",
    static_item: "variable",
    macro_definition: "macro",
  },
  prefix: "attribute_item",
};

const JAVA: Definer = {
  nodes: {
    class_declaration: "class",
    record_declaration: "record",
    interface_declaration: "interface",
    annotation_type_declaration: "interface",
    annotation_type_element_declaration: "method",
    enum_declaration: "enum",
    method_declaration: "method",
    constructor_declaration: "constructor",
    compact_constructor_declaration: "constructor",
  },
};

const rubyScope = (kind: string) => (node: Node): Defined | undefined => {
  const name = field(node, "name");
  return defined(field(name, "name") ?? name, kind, field(name, "scope")?.text);
};

const RUBY: Definer = {
  nodes: {
    class: rubyScope("class"),
    module: rubyScope("module"),
    method: "method",
    singleton_method: "method",
    alias: "method",
    assignment(node) {
      const name = field(node, "left");
      return name?.type === "constant" ? { name, kind: "constant" } : undefined;
    },
  },
};

const PHP: Definer = {
  nodes: {
    namespace_definition: "namespace",
    class_declaration: "class",
    interface_declaration: "interface",
    trait_declaration: "trait",
    enum_declaration: "enum",
    function_definition: "function",
    method_declaration: "method",
    const_element: (node) => defined(node.firstNamedChild, "constant"),
  },
  wrappers: ["const_declaration"],
};

const CSHARP: Definer = {
  nodes: {
    namespace_declaration: "namespace",
    file_scoped_namespace_declaration: "namespace",
    class_declaration: "class",
    struct_declaration: "struct",
    record_declaration: "record",
    interface_declaration: "interface",
    enum_declaration: "enum",
    delegate_declaration: "type",
    using_directive: "type",
    method_declaration: "method",
    constructor_declaration: "constructor",
    destructor_declaration: "destructor",
    operator_declaration: (node) => defined(field(node, "operator"), "operator"),
    property_declaration: "property",
    local_function_statement: "function",
  },
};

export const DEFINERS: Readonly<Record<Grammar, Definer>> = {
  python: PYTHON,
  javascript: SCRIPTS,
  typescript: SCRIPTS,
  tsx: SCRIPTS,
  go: GO,
  rust: RUST,
  c: C_FAMILY,
  cpp: C_FAMILY,
  java: JAVA,
  ruby: RUBY,
  php: PHP,
  csharp: CSHARP,
  bash: BASH,
  powershell: POWERSHELL,
  kotlin: KOTLIN,
};
