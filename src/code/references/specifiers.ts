// Where a script or a Markdown text names another file.
import type { Range } from "../../text/matcher.ts";
import { type Node, treeTask } from "../parse.ts";

const LOADER = /^(import|require(\.resolve)?|import\.meta\.resolve|(jest|vi)\.(\w*[mM]ock|(require|import)Actual))$/;
const DECLARES = /^(import_statement|export_statement|import_require_clause|module)$/;
const IN_COMMENT =
  /(?:<reference\s+path\s*=\s*|\{(?:typeof )?import\(\s*|@import\b[^"'@]*|@(?:ts|deno)-types=)["']([^"'\n]+)/dg;

/** The paths in imports, exports, `require`, mocks, `new URL(…, import.meta.url)` and type comments, without quotes. */
export const findSpecifiers = treeTask(
  "specifiers",
  (root): Range[] =>
    root.descendantsOfType(["string", "template_string", "comment"]).flatMap((node) => {
      const { startIndex: start, endIndex: end } = node;
      if (node.type !== "comment") return node.isNamed && isSpecifier(node) ? [{ start: start + 1, end: end - 1 }] : [];
      return Array.from(node.text.matchAll(IN_COMMENT), ({ indices }) => (
        { start: start + indices![1]![0], end: start + indices![1]![1] }
      ));
    }),
);

function isSpecifier(string: Node): boolean {
  const holder = string.parent!;
  if (string.namedChildren.some(({ type }) => type !== "string_fragment")) return false;
  if (DECLARES.test(holder.type)) return holder.childForFieldName("value")?.id !== string.id;
  const [first, second] = holder.type === "arguments"
    ? holder.namedChildren.filter(({ type }) => type !== "comment")
    : [];
  if (first?.id !== string.id) return false;
  return second?.text === "import.meta.url" || LOADER.test(holder.parent!.childForFieldName("function")?.text ?? "");
}

const CODE = String.raw`^[ \t]*(${"`"}{3,}|~{3,})[^]*?(?:^[ \t]*\1|$(?![^]))|${"``[^\\n]*?``|`[^`\\n]*`"}`;
const LINK = String.raw`(?:\]\([ \t]*|^ {0,3}\[(?!\^)[^\]\n]+\]:[ \t]*)(?:<([^>\n]+)>|((?:[^\s()]|\([^\s()]*\))+))`;
const CODE_OR_LINK = new RegExp(String.raw`${CODE}|${LINK}|\b(?:href|src)=["']([^"'\n]+)`, "dgm");

/** The targets of links, images and link definitions, outside code. */
export function markdownTargets(text: string): Range[] {
  return [...text.matchAll(CODE_OR_LINK)].flatMap(({ indices }) => {
    const target = indices![2] ?? indices![3] ?? indices![4];
    return target ? [{ start: target[0], end: target[1] }] : [];
  });
}
