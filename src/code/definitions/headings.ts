import { countableByLf } from "../../text/line_endings.ts";
import type { Definition } from "./definition.ts";

const FRONT_MATTER = /^---\r?\n.*?\n---(?=\r?\n|$)/s;
const NOT_A_PARAGRAPH = /^(\s*$| {4}|\t|\s*([-*+>|<]|\d+[.)]\s|={3}))/;

export function isMarkdown(name: string): boolean {
  return /\.(md|markdown|mdx)$/i.test(name);
}

/** A Markdown text's sections. Each runs to the next heading that is not below it. */
export function headingsOf(text: string): Definition[] {
  const lines = countableByLf(text).replace(FRONT_MATTER, (all) => all.replace(/[^\n]/g, ""))
    .replace(/\r?\n$/, "").split(/\r?\n/);
  const sections: Definition[] = [];
  const open: { level: number; section: Definition }[] = [];
  for (const { line, level, name } of headings(lines)) {
    while (open.length > 0 && open.at(-1)!.level >= level) open.pop()!.section.endLine = line - 1;
    const section = {
      name,
      qualified: [...open.map((outer) => outer.section.name), name].join("."),
      kind: "#".repeat(level),
      line,
      col: lines[line - 1].indexOf(name) + 1,
      startLine: line,
      endLine: lines.length,
      depth: open.length,
    };
    sections.push(section);
    open.push({ level, section });
  }
  return sections;
}

function* headings(lines: string[]): Generator<{ line: number; level: number; name: string }> {
  let fence: string | undefined;
  for (const [index, text] of lines.entries()) {
    const mark = /^\s*(`{3,}(?=[^`]*$)|~{3,})/.exec(text)?.[1];
    if (fence) {
      if (mark?.startsWith(fence) && mark === text.trim()) fence = undefined;
    } else if (mark) fence = mark;
    else {
      const [, hashes, title] = /^ {0,3}(#{1,6})[ \t](.*)/.exec(text) ?? [];
      const underline = /^ {0,3}(=+|-+)[ \t]*$/.exec(lines[index + 1] ?? "")?.[1][0];
      const name = title?.trim().replace(/\s#+$/, "").trim();
      if (name) yield { line: index + 1, level: hashes.length, name };
      else if (underline && !NOT_A_PARAGRAPH.test(text)) {
        yield { line: index + 1, level: underline === "=" ? 1 : 2, name: text.trim() };
      }
    }
  }
}
