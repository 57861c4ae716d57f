// OpenDocument text and presentations, and what sheets share with them.
import { type Selection, tableRow, type TextWriter } from "../document_text.ts";
import { encrypted } from "../failures.ts";
import { selectedPages } from "../selection.ts";
import { attribute, child, children, descendants, eachElement, textOf, type XmlElement } from "../xml.ts";
import { Zip } from "../zip.ts";
import { listNumber } from "./list_numbers.ts";

const BLOCKS = ["p", "h", "list", "table", "annotation", "notes"];
const NUMBER_FORMATS = new Map(
  Object.entries({ a: "lowerLetter", A: "upperLetter", i: "lowerRoman", I: "upperRoman" }),
);
const MOST_SPACES = 80;

export function openPackage(bytes: Uint8Array): Zip {
  const zip = new Zip(bytes);
  const manifest = "META-INF/manifest.xml";
  if (zip.member(manifest) && zip.text(manifest).includes("encryption-data")) throw encrypted();
  return zip;
}

export function readOdt(bytes: Uint8Array, out: TextWriter): void {
  const zip = openPackage(bytes);
  const blocks = new Blocks();
  const margins = new Set<string>();
  const isWanted = (...names: string[]) => ({ name }: { name: string }): boolean => names.includes(name);
  if (zip.member("styles.xml")) {
    eachElement(zip.text("styles.xml"), isWanted("list-style", "master-page"), (element) => {
      for (const line of blocks.linesOf(element)) margins.add(line);
    });
  }
  eachElement(zip.text("content.xml"), isWanted(...BLOCKS, "list-style", "changed-region"), (block) => {
    const lines = blocks.linesOf(block);
    const level = Math.min(Number(attribute(block, "outline-level")) || 1, 10);
    if (block.name === "h") out.heading(level, lines.shift()!);
    for (const line of lines) out.paragraph(line);
  });
  if ([...margins].join("").trim()) out.section("part", "headers and footers");
  for (const line of margins) out.paragraph(line);
}

export function readOdp(bytes: Uint8Array, out: TextWriter, { pages }: Selection): void {
  const slides: string[][] = [];
  eachElement(openPackage(bytes).text("content.xml"), ({ name }) => name === "page", (slide) => {
    slides.push(new Blocks().linesIn(slide).filter((line) => line.trim()));
  });
  for (const number of selectedPages(pages, slides.length)) {
    const entry = out.section("slide", `slide ${number}`, `of ${slides.length}`);
    const lines = slides[number - 1];
    if (lines.length > 0) entry.name += `: ${lines[0].replaceAll("\n", " ")}`;
    for (const line of lines) out.paragraph(line);
  }
}

/** Turns elements into lines. List styles and tracked changes come before the text, and it remembers them. */
export class Blocks {
  readonly #listStyles = new Map<string | undefined, XmlElement>();
  readonly #changes = new Map<string | undefined, XmlElement>();
  /** The last number of each style's latest list, for a list that goes on from it. */
  readonly #lastNumbers = new Map<XmlElement | undefined, number>();

  linesIn(parent: XmlElement | undefined): string[] {
    return descendants(parent, ...BLOCKS).flatMap((block) => this.linesOf(block));
  }

  linesOf(block: XmlElement): string[] {
    switch (block.name) {
      case "list-style":
        this.#listStyles.set(attribute(block, "name"), block);
        return [];
      case "changed-region":
        this.#changes.set(attribute(block, "id"), block);
        return [];
      case "list":
        return this.#listLines(block, this.#listStyles.get(attribute(block, "style-name")), []);
      case "table":
        return descendants(block, "table-row").map((row) =>
          tableRow(children(row, "table-cell").map((cell) => this.linesIn(cell).join(" ")))
        );
      case "annotation":
        return this.#labelled("comment", block);
      case "notes":
        return this.#labelled("notes", block);
      case "p":
      case "h": {
        const asides: string[] = [];
        return [this.#inline(block, asides), ...asides];
      }
      default:
        return this.linesIn(block);
    }
  }

  #labelled(label: string, parent: XmlElement | undefined): string[] {
    const text = this.linesIn(parent).join("\n").trim();
    return text ? [`[${label}] ${text}`] : [];
  }

  /** `above` holds the numbers of the items that this list is inside. */
  #listLines(list: XmlElement, style: XmlElement | undefined, above: number[]): string[] {
    const levels = children(style);
    const level = levels[above.length];
    const goesOn = above.length === 0 &&
      (attribute(list, "continue-list") || attribute(list, "continue-numbering") === "true");
    let number = goesOn ? this.#lastNumbers.get(style) ?? 0 : Number(attribute(level, "start-value") ?? 1) - 1;
    return children(list).flatMap((item) => {
      if (item.name === "list-item") number = Number(attribute(item, "start-value") ?? number + 1);
      if (above.length === 0) this.#lastNumbers.set(style, number);
      const numbers = [...above, number];
      const shown = numbers.map((it, at) =>
        listNumber(it, NUMBER_FORMATS.get(attribute(levels[at], "num-format") ?? ""))
      )
        .slice(-Number(attribute(level, "display-levels") ?? 1)).join(".");
      const label = attribute(level, "num-format")
        ? `${attribute(level, "num-prefix") ?? ""}${shown}${attribute(level, "num-suffix") ?? ""}`
        : "-";
      return children(item).flatMap((block, index) => {
        if (block.name === "list") return this.#listLines(block, style, numbers);
        const [first = "", ...rest] = this.linesOf(block);
        return [first && `${"  ".repeat(above.length)}${index === 0 ? label : " "} ${first}`, ...rest];
      });
    });
  }

  /** The text of a paragraph. Notes, comments and text boxes go to `asides`. */
  #inline(node: XmlElement | string, asides: string[]): string {
    if (typeof node === "string") return node.replace(/[ \t\r\n]+/g, " ");
    const change = this.#changes.get(attribute(node, "change-id") ?? "");
    switch (node.name) {
      case "s":
        return " ".repeat(Math.min(Number(attribute(node, "c") ?? 1), MOST_SPACES));
      case "tab":
        return "\t";
      case "line-break":
        return "\n";
      case "note": {
        const label = `note ${textOf(child(node, "note-citation"))}`;
        asides.push(...this.#labelled(label, child(node, "note-body")));
        return `[${label}]`;
      }
      case "change":
        return `[deleted: ${this.linesIn(child(change, "deletion")).join(" ")}]`;
      case "change-start":
        return child(change, "insertion") ? "[inserted: " : "";
      case "change-end":
        return child(change, "insertion") ? "]" : "";
    }
    const isDrawing = node.qualifiedName.startsWith("draw:");
    if (!isDrawing && node.name !== "annotation") return node.children.map((it) => this.#inline(it, asides)).join("");
    asides.push(...this.#labelled(isDrawing ? "text box" : "comment", node));
    return "";
  }
}
