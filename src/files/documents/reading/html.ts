import { Parser } from "htmlparser2";
import { oneLine, tableRow, type TextWriter } from "../document_text.ts";

const BLOCK = /^(p|div|br|hr|h[1-6]|li|ul|ol|dt|dd|pre|blockquote|table|section|article|aside|caption|figcaption)$/;
const UNSHOWN = /^(title|script|style)$/;

/** Writes the text of a chapter or a mail, with its headings, lists and tables. */
export function writeHtml(html: string, out: TextWriter, { isXhtml = false } = {}): void {
  const open: string[] = [];
  /** For each open list, its latest number, or undefined if it has bullets. */
  const lists: (number | undefined)[] = [];
  let cells: string[] = [];
  let text = "";
  let label = "";

  const endLine = (): void => {
    const level = open.findLast((name) => /^h[1-6]$/.test(name))?.[1];
    if (text.trim()) {
      if (level) out.heading(Number(level), text);
      else out.paragraph(label + (open.includes("pre") ? text : oneLine(text)));
      label = "";
    }
    text = "";
  };
  const endRow = (): void => {
    out.paragraph(cells.length > 1 ? tableRow(cells) : oneLine(cells[0] ?? ""));
    cells = [];
  };
  const endBlock = (name: string): void => {
    if (!BLOCK.test(name)) return;
    if (name !== "table" && (open.includes("td") || open.includes("th"))) text += " ";
    else endLine();
  };
  const parser = new Parser({
    onopentag(name, { start = "1" }) {
      endBlock(name);
      open.push(name);
      if (name === "tr") endRow();
      if (name === "ul" || name === "ol") lists.push(name === "ol" ? Number(start) - 1 : undefined);
      if (name !== "li") return;
      const number = lists.at(-1);
      if (number !== undefined) lists[lists.length - 1] = number + 1;
      label = "  ".repeat(Math.max(0, lists.length - 1)) + (number === undefined ? "- " : `${number + 1}. `);
    },
    onclosetag(name) {
      endBlock(name);
      open.pop();
      if (name === "ul" || name === "ol") lists.pop();
      if (name === "tr") endRow();
      if (name !== "td" && name !== "th") return;
      cells.push(text);
      text = "";
    },
    ontext(piece) {
      if (!UNSHOWN.test(open.at(-1) ?? "")) text += piece;
    },
  }, { recognizeSelfClosing: isXhtml });
  parser.end(html);
  endRow();
  endLine();
}
