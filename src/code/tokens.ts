// What a piece of source text is part of: code, a comment or a string, and whether it names a member.
import type { Range } from "../text/matcher.ts";
import { type Code, type Node, treeTask } from "./parse.ts";
import { hasScriptBlocks, scriptBlocks } from "./script_blocks.ts";

export interface Role {
  /** "unparsed" is the markup around a script block. */
  kind: "code" | "comments" | "strings" | "unparsed";
  /** It is the name in `x.name`, an object's key or a method's name. */
  isMember?: boolean;
  /** It is in `{ name }`, which is both a key and a variable. This is that name's range. */
  shorthand?: Range;
}

const STRING = /string|heredoc|nowdoc|regex|^char(acter)?(_literal)?$|rune_literal|^(jsx_)?text$|text_block/;
const INTERPOLATED = /interpolation$|substitution$|expansion$|^template_type$|^variable(_name)?$|^sub_expression$/;
const MEMBER = /^((private_)?property_identifier|field_identifier|hash_key_symbol|member_name)$/;
const SHORTHAND = /^shorthand_(property|field)_identifier/;
const ACCESS = /^(\??\.|\??->|&\.)$/;
const FUNCTION = /^function_(definition|declaration|item|signature_item)$/;
const CLASS = /^(class_(definition|body)|impl_item|trait_item)$/;
const BETWEEN_CLASS_AND_METHOD = /^(block|decorated_definition|declaration_list)$/;

export const findRoles = treeTask("roles", (root, _language, { name, text, ranges }: Code & { ranges: Range[] }) => {
  const blocks = hasScriptBlocks(name) ? scriptBlocks(text) : [{ start: 0, end: text.length }];
  return ranges.map(({ start, end }): Role => {
    if (!blocks.some((block) => block.start <= start && end <= block.end)) return { kind: "unparsed" };
    return roleOf(root.descendantForIndex(start, end) ?? root);
  });
});

function roleOf(node: Node): Role {
  for (let outer: Node | null = node; outer; outer = outer.parent) {
    if (!outer.isNamed) continue;
    if (outer.type.includes("comment")) return { kind: "comments" };
    if (INTERPOLATED.test(outer.type)) break;
    if (STRING.test(outer.type)) return { kind: "strings", isMember: isKey(outer) || isKey(outer.parent) };
  }
  if (node.childCount > 0) return { kind: "code" };
  if (SHORTHAND.test(node.type) || node.parent?.type === "shorthand_field_initializer") {
    return { kind: "code", shorthand: { start: node.startIndex, end: node.endIndex } };
  }
  return { kind: "code", isMember: isMember(node) };
}

/** A key that is written out. In Python and Ruby, a bare word in that place is a variable. */
function isKey(node: Node | null): boolean {
  return node !== null && STRING.test(node.type) && node.parent?.childForFieldName("key")?.id === node.id;
}

function isMember(node: Node): boolean {
  if (MEMBER.test(node.type)) return true;
  const { parent } = node;
  if (!parent) return false;
  if (ACCESS.test(node.previousSibling?.type ?? "")) return !/^(dotted_name|scoped_|qualified_)/.test(parent.type);
  // The field's name in Go's `Cart{total: 1}`.
  if (parent.type === "literal_element") return parent.nextSibling?.type === ":";
  if (parent.childForFieldName("name")?.id !== node.id) return false;
  if (/^(singleton_)?method(_declaration|_definition)?$/.test(parent.type)) return parent.parent?.type !== "program";
  let holder = parent.parent;
  while (holder && BETWEEN_CLASS_AND_METHOD.test(holder.type)) holder = holder.parent;
  return FUNCTION.test(parent.type) && CLASS.test(holder?.type ?? "");
}

/** The strings that span lines, apart from docstrings. Indenting their lines would change their values. */
export function multilineStrings(root: Node): Range[] {
  const ranges: Range[] = [];
  for (let pending = [root], node; (node = pending.pop());) {
    if (node.startPosition.row === node.endPosition.row) continue;
    const isDocstring = node.type === "string" && /^(expression_statement|block)$/.test(node.parent?.type ?? "");
    if (isDocstring || node.type === "jsx_text") continue;
    if (!STRING.test(node.type) || node.type === "concatenated_string") {
      for (const child of node.namedChildren) pending.push(child);
      continue;
    }
    // A heredoc's body starts at the start of a line.
    ranges.push({ start: node.startIndex - (node.type.includes("heredoc") ? 1 : 0), end: node.endIndex });
  }
  return ranges;
}

export const findMultilineStrings = treeTask("multiline_strings", multilineStrings);
