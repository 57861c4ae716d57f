import { oneLine, tableRow, type TextWriter } from "../document_text.ts";
import { OfficePackage } from "../office_package.ts";
import { attribute, children, descendants, eachElement, prefixedAttribute, textOf, type XmlElement } from "../xml.ts";
import { ParagraphStyles } from "./docx_numbering.ts";
import { figureLines } from "./drawings.ts";

const CHARACTERS = new Map(Object.entries({ tab: "\t", ptab: "\t", br: "\n", cr: "\n", noBreakHyphen: "-" }));
const REFERENCES = new Map(["footnote", "endnote", "comment"].map((kind) => [`${kind}Reference`, kind]));
const CHANGES = new Map(Object.entries({ ins: "inserted", moveTo: "inserted", del: "deleted", moveFrom: "deleted" }));
/** Formatting, a second copy for older programs, and the reading aid above Japanese characters. */
const NOT_TEXT = new Set(["pPr", "rPr", "sdtPr", "Fallback", "rt"]);

/** What a paragraph holds. */
interface Content {
  pieces: { text: string; change?: string }[];
  /** Text boxes and pictures, which follow the paragraph on lines of their own. */
  asides: string[];
}

export function readDocx(bytes: Uint8Array, out: TextWriter): void {
  const file = new OfficePackage(bytes);
  const main = file.mainPart;
  const styles = new ParagraphStyles(file, main);
  const blocks = new Blocks(styles, file.targets(main));
  const isBlock = ({ name }: { name: string }): boolean => name === "p" || name === "tbl" || name === "Fallback";
  eachElement(file.text(main), isBlock, (block) => {
    if (block.name === "Fallback") return;
    const lines = blocks.linesOf(block);
    const level = block.name === "p" && styles.headingLevel(block);
    if (level) out.heading(level, lines.shift()!);
    for (const line of lines) out.paragraph(line);
  });

  const appendix = (name: string, lines: string[]): void => {
    if (lines.some((line) => line.trim())) out.section("part", name);
    for (const line of lines) out.paragraph(line);
  };
  const others = new Blocks(styles, new Map());
  appendix("figures", figureLines(file, main));
  for (const type of ["header", "footer"]) {
    const texts = file.related(main, type).map((part) => others.linesIn(file.xml(part)).filter(Boolean).join("\n"));
    appendix(`${type}s`, [...new Set(texts)]);
  }
  for (const kind of REFERENCES.values()) {
    const notes = file.related(main, `${kind}s`).flatMap((part) => children(file.xml(part), kind));
    appendix(`${kind}s`, notes.map((note) => noteLine(note, others)));
  }
  appendix("links", [...blocks.links]);
  if (file.related(main, "aFChunk").length > 0) out.notes.push("It embeds another document's text, which is left out.");
}

function noteLine(note: XmlElement, blocks: Blocks): string {
  const text = blocks.linesIn(note).join("\n").trim();
  const author = attribute(note, "author");
  return text && `[${note.name} ${attribute(note, "id")}${author ? ` by ${author}` : ""}] ${text}`;
}

/** Turns the paragraphs and tables of one part into lines. */
class Blocks {
  /** Each link's text and address. They are kept out of the sentences, so that those can be searched and edited. */
  readonly links = new Set<string>();

  constructor(private readonly styles: ParagraphStyles, private readonly targets: Map<string, string>) {}

  linesIn(parent: XmlElement): string[] {
    return descendants(parent, "p", "tbl").flatMap((block) => this.linesOf(block));
  }

  linesOf(block: XmlElement): string[] {
    if (block.name === "tbl") {
      const cellsOf = (row: XmlElement): string[] => descendants(row, "tc").map((cell) => this.linesIn(cell).join(" "));
      return descendants(block, "tr").map((row) => tableRow(cellsOf(row)));
    }
    const label = this.styles.nextLabel(block);
    const content: Content = { pieces: [], asides: [] };
    this.#collect(block, content);
    const text = content.pieces.map(({ text, change }) => change ? `[${change}: ${text}]` : text).join("");
    return [text.trim() && label + text, ...content.asides];
  }

  #collect(parent: XmlElement, content: Content, change?: string): void {
    const add = (text: string): void => {
      const last = content.pieces.at(-1);
      if (last && last.change === change) last.text += text;
      else if (text) content.pieces.push({ text, change });
    };
    for (const element of children(parent)) {
      const { name } = element;
      if (name === "t" || name === "delText") add(textOf(element));
      else if (CHARACTERS.has(name)) add(CHARACTERS.get(name)!);
      else if (REFERENCES.has(name)) add(`[${REFERENCES.get(name)} ${attribute(element, "id")}]`);
      else if (name === "checkBox") add(isTicked(element) ? "☒" : "☐");
      else if (name === "txbxContent") content.asides.push(labelled("text box", this.linesIn(element).join("\n")));
      else if (name === "docPr") content.asides.push(labelled("picture", oneLine(attribute(element, "descr") ?? "")));
      else if (!NOT_TEXT.has(name)) this.#collect(element, content, CHANGES.get(name) ?? change);
      const address = name === "hyperlink" && this.targets.get(prefixedAttribute(element, "id") ?? "");
      if (address) this.links.add(`${descendants(element, "t").map(textOf).join("")}: ${address}`);
    }
  }
}

function labelled(label: string, text: string): string {
  return text.trim() && `[${label}] ${text.trim()}`;
}

function isTicked(checkBox: XmlElement): boolean {
  const [state] = [...children(checkBox, "checked"), ...children(checkBox, "default")];
  return state !== undefined && !["0", "false"].includes(attribute(state, "val") ?? "1");
}
