// The paragraphs of a Word part, each with its text and where in the XML every piece of that text lies.
import { prefixOf } from "../writing/markup.ts";
import { attribute, child, children, textOf, type XmlElement } from "../xml.ts";

/** Elements that stand for one character. */
const CHARACTERS: Record<string, string> = { tab: "\t", br: "\n", cr: "\n", noBreakHyphen: "-" };
const DELETIONS = ["del", "moveFrom"];
const FIELDS_AND_REVISIONS = ["fldChar", "fldSimple", "ins", "moveTo", ...DELETIONS];
const LINKS_AND_CONTROLS = ["hyperlink", "sdt"];

export interface Piece {
  node: XmlElement;
  run: XmlElement;
  /** Its offset in the paragraph's text. */
  start: number;
  text: string;
  /** The same for two pieces if no field or tracked change starts or ends between them. */
  revision: number;
  /** The same for two pieces if no link or content control starts or ends between them. */
  container: number;
  /** The properties of the content control that it is in. */
  control?: XmlElement;
}

export interface Paragraph {
  node: XmlElement;
  parent: XmlElement;
  text: string;
  pieces: Piece[];
  /** A text box is stored again for older programs. This is the paragraph's copy there, or "unmatched". */
  twin?: Paragraph | "unmatched";
}

/** In the order of their start tags, so a text box follows the paragraph that anchors it. */
export function paragraphsOf(root: XmlElement): Paragraph[] {
  const prefix = prefixOf(root);
  let revision = 0;
  let container = 0;

  function visit(
    node: XmlElement,
    parent: XmlElement,
    found: Paragraph[],
    open?: Paragraph,
    control?: XmlElement,
  ): void {
    if (node.name === "AlternateContent") {
      const [chosen, copies]: Paragraph[][] = [[], []];
      const [choice, fallback] = [child(node, "Choice"), child(node, "Fallback")];
      if (choice) visit(choice, node, chosen, open, control);
      if (fallback) visit(fallback, node, copies, undefined, control);
      for (const [at, paragraph] of chosen.entries()) {
        if (copies.length > 0) paragraph.twin = copies[at]?.text === paragraph.text ? copies[at] : "unmatched";
        found.push(paragraph);
      }
      return;
    }
    const name = prefixOf(node) === prefix ? node.name : "";
    if (name === "pPr" || name === "rPr") return;
    if (name === "p") {
      open = { node, parent, text: "", pieces: [] };
      found.push(open);
    }
    const text = parent.name === "r" ? textOfPiece(name, node) : "";
    if (open && text) {
      open.pieces.push({ node, run: parent, start: open.text.length, text, revision, container, control });
      open.text += text;
    }
    const passBoundary = (): void => {
      if (FIELDS_AND_REVISIONS.includes(name)) revision++;
      if (LINKS_AND_CONTROLS.includes(name)) container++;
    };
    passBoundary();
    if (DELETIONS.includes(name)) return;
    const inControl = name === "sdt" ? child(node, "sdtPr") : control;
    for (const inner of children(node)) visit(inner, node, found, open, inControl);
    passBoundary();
  }

  const found: Paragraph[] = [];
  visit(root, root, found);
  return found;
}

function textOfPiece(name: string, node: XmlElement): string {
  if (name === "t") return textOf(node).replaceAll("\n", " ");
  const isPageBreak = name === "br" && ["page", "column"].includes(attribute(node, "type") ?? "");
  return isPageBreak ? "" : CHARACTERS[name] ?? "";
}
