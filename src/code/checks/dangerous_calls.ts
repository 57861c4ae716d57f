// Finds the calls of a syntax tree that fit a rule.
import type { Node } from "web-tree-sitter";
import { CALL_RULES, type CallRule } from "./call_rules.ts";
import { type Finding, placeOf } from "./finding.ts";

const CALLS = [
  "call",
  "call_expression",
  "new_expression",
  "method_invocation",
  "object_creation_expression",
  "invocation_expression",
  "function_call_expression",
  "member_call_expression",
];
const INTERPOLATIONS = ["interpolation", "template_substitution", "variable_name"];
/** Of a long chain of calls only the end is read, or the work would grow with its square. */
const LONGEST_CALLEE = 200;

export function dangerousCalls(root: Node, language: string): Finding[] {
  const { text: source, startIndex: base } = root;
  return root.descendantsOfType(CALLS).flatMap((call): Finding[] => {
    const list = call.childForFieldName("arguments");
    if (!list) return [];
    const callee = source.slice(
      Math.max(call.startIndex, list.startIndex - LONGEST_CALLEE) - base,
      list.startIndex - base,
    )
      .replace(/^new\s|\s+|::<.*>$/g, "").replace(/::|->|\?\./g, ".").replace(/^[.\\]/, "");
    const rule = CALL_RULES[language]?.find((rule) => rule.callee.test(callee) && applies(rule, call, list));
    if (!rule) return [];
    // Only plain names are kept, since arguments earlier in a chain may be secret.
    const symbol = /(?:\w+\.)?\w+$/.exec(callee)![0];
    return [{
      ...placeOf(call),
      symbol,
      kind: "dangerous_call",
      message: `${symbol} ${rule.risk}`,
      severity: "warning",
    }];
  });
}

function applies({ when, needs, unless }: CallRule, call: Node, list: Node): boolean {
  if (needs?.test(call.text) === false || unless?.test(call.text)) return false;
  if (!when) return true;
  const given = list.namedChildren.filter(({ type }) => type !== "comment");
  // The body of `new Function` comes last.
  const argument = call.type === "new_expression" ? given.at(-1) : given[0];
  const value = argument?.type === "argument" ? argument.lastNamedChild : argument;
  if (!value || isConstant(value)) return false;
  return when === "computed" || /string|binary/.test(value.type) ||
    /^&?(\w+\.)?(format!?|Sprintf)\(|["']\.format\(/i.test(value.text);
}

function isConstant(value: Node): boolean {
  if (/^binary/.test(value.type)) {
    return value.descendantsOfType(["identifier", "name", ...INTERPOLATIONS]).length === 0;
  }
  return /string/.test(value.type) && value.descendantsOfType(INTERPOLATIONS).length === 0;
}
