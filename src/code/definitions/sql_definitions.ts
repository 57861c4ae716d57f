// SQL has too many dialects for one grammar, so its CREATE statements are found by pattern.
import { countableByLf } from "../../text/line_endings.ts";
import type { Definition } from "./definition.ts";

const INERT = /--[^\n]*|\/\*.*?(?:\*\/|$)|'[^']*'?|(\$\w*\$).*?(?:\1|$)/gs;
const PART = '(?:"[^"\\n]+"|`[^`\\n]+`|\\[[^\\]\\n]{1,128}\\]|[\\p{L}\\p{N}_$#]+)';
const MODIFIER = String.raw`or|replace|alter|global|local|temp|temporary|unlogged|unique|clustered|nonclustered|` +
  String
    .raw`materialized|recursive|virtual|foreign|external|constraint|fulltext|spatial|(?:definer|algorithm)\s*=\s*\S+`;
const CREATE = new RegExp(
  String.raw`\bcreate\s+(?:(?:${MODIFIER})\s+)*` +
    String.raw`(table|view|index|function|procedure|proc|trigger|type|domain|sequence|schema|package)\s+` +
    String.raw`(?:(?:concurrently|body|if\s+not\s+exists)\s+)*((?:${PART}\.)*)(${PART})`,
  "giu",
);
const ROUTINES = ["function", "procedure", "trigger", "package"];
const BLOCK_OR_END = /\bend(?:\s+(?:if|loop|while|repeat|case)\b|\b)|\b(?:begin(?!\s+tran)|case)\b|;|^go\b/gim;

export function sqlDefinitions(source: string): Definition[] {
  const text = countableByLf(source).replace(INERT, (inert) => inert.replace(/[^\n]/g, " "));
  const definitions: Definition[] = [];
  const matches = [...text.matchAll(CREATE)];
  let [line, lineStart, position] = [1, 0, 0];
  const lineAt = (index: number): number => {
    for (; position < index; position++) if (text[position] === "\n") [line, lineStart] = [line + 1, position + 1];
    return line;
  };
  for (const [index, { 0: head, 1: keyword, 2: schema, 3: name, index: start }] of matches.entries()) {
    if (name.toLowerCase() === "on") continue;
    const kind = keyword.toLowerCase().replace(/^proc$/, "procedure");
    const nameStart = start + head.length - name.length;
    const statement = text.slice(nameStart, matches[index + 1]?.index);
    definitions.push({
      name: unquoted(name),
      qualified: unquoted(schema + name),
      kind,
      startLine: lineAt(start),
      line: lineAt(nameStart),
      col: nameStart - lineStart + 1,
      endLine: lineAt(nameStart + lengthOf(statement, ROUTINES.includes(kind))),
      depth: 0,
    });
  }
  return definitions;
}

/** Up to the first semicolon outside BEGIN and END. */
function lengthOf(statement: string, isRoutine: boolean): number {
  let depth = 0;
  let awaitsBody = isRoutine && /\bbegin\b/i.test(statement) && /^[^;]*\b(as|is)\s+\w/i.test(statement);
  for (const { 0: word, index } of statement.matchAll(BLOCK_OR_END)) {
    if (/^go$/i.test(word)) return statement.slice(0, index).trimEnd().length;
    if (/^(begin|case)$/i.test(word)) [depth, awaitsBody] = [depth + 1, false];
    else if (/^end(\s+case)?$/i.test(word)) depth--;
    else if (word === ";" && depth <= 0 && !awaitsBody) return index;
  }
  return statement.trimEnd().length;
}

function unquoted(name: string): string {
  return name.replace(/["`[\]]/g, "");
}
