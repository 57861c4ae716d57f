// Turns changes of a paragraph's text into splices of its XML. New text takes the formatting of what it replaces.
import { diffArrays } from "diff";
import { applySplices, element, escapeXml, prefixOf, type Splice } from "../writing/markup.ts";
import { child, children, descendants, type XmlElement } from "../xml.ts";
import { unsafe } from "./refusal.ts";
import type { Paragraph, Piece } from "./word_paragraphs.ts";

const WORDS = /[\p{L}\p{N}\p{M}]+|[^]/gu;
const EACH_SIDE = "Edit the text on each side of it separately.";
/** What a paragraph may hold and still be removed. Bookmarks are kept. */
const REMOVABLE =
  /^(pPr|r|rPr|t|tab|br|cr|noBreakHyphen|softHyphen|lastRenderedPageBreak|proofErr|hyperlink|bookmark.*)$/;

/** The splices for `edits`, whose offsets are in the paragraph's text. */
export function rewriteParagraph(xml: string, paragraph: Paragraph, edits: readonly Splice[]): Splice[] {
  const byPiece = new Map<Piece, Splice[]>();
  for (const edit of edits) {
    const matched = overlapping(paragraph.pieces, edit);
    if (matched.some(({ revision }) => revision !== matched[0].revision)) {
      throw unsafe("the text runs across a field or a tracked change", EACH_SIDE);
    }
    for (const change of changedWords(paragraph.text, edit)) {
      for (const [piece, part] of spread(change, matched.length > 0 ? matched : paragraph.pieces)) {
        byPiece.set(piece, [...byPiece.get(piece) ?? [], part]);
      }
    }
  }
  return [...byPiece].flatMap(([piece, parts]) => rewritePiece(xml, paragraph, piece, parts));
}

export function removeParagraph(xml: string, { node }: Paragraph): Splice {
  const isPlain = (inner: XmlElement): boolean =>
    REMOVABLE.test(inner.name) && (inner.name.endsWith("Pr") || children(inner).every(isPlain));
  if (!children(node).every(isPlain) || child(node, "pPr", "sectPr")) {
    throw unsafe("a paragraph to be removed holds more than text", "Delete its text without its line end.");
  }
  const bookmarks = descendants(node, "bookmarkStart", "bookmarkEnd");
  return { start: node.start, end: node.end, text: bookmarks.map(({ start, end }) => xml.slice(start, end)).join("") };
}

function overlapping(pieces: readonly Piece[], { start, end }: Splice): Piece[] {
  return pieces.filter((piece) => piece.start < end && piece.start + piece.text.length > start);
}

/** Narrows an edit to the words that differ, so that the others keep their formatting. */
function changedWords(text: string, edit: Splice): Splice[] {
  const changes: Splice[] = [];
  let at = edit.start;
  const steps = diffArrays<string>(text.slice(edit.start, edit.end).match(WORDS) ?? [], edit.text.match(WORDS) ?? []);
  for (const { value, added, removed } of steps) {
    const words = value.join("");
    const end = added ? at : at + words.length;
    if (added || removed) {
      const last = changes.at(-1);
      // Two texts that share only a space have nothing in common there.
      const joins = last && (last.end === at || text.slice(last.end, at) === " ");
      if (!joins) changes.push({ start: at, end: at, text: "" });
      const change = changes.at(-1)!;
      change.text += text.slice(change.end, at) + (added ? words : "");
      change.end = end;
    }
    at = end;
  }
  return changes;
}

/** A change as parts in each piece's own offsets. The first piece gets the new text. */
function spread(change: Splice, candidates: readonly Piece[]): [Piece, Splice][] {
  const pieces = change.start < change.end
    ? overlapping(candidates, change)
    : [candidates.findLast(({ start }) => start < change.start) ?? candidates[0]];
  if (!pieces[0]) throw unsafe("an empty paragraph has no formatting to follow", "Add the text to its neighbour.");
  if (pieces.some(({ container }) => container !== pieces[0].container)) {
    throw unsafe("the change runs across the edge of a link or a content control", EACH_SIDE);
  }
  if (child(pieces[0].control, "dataBinding")) {
    throw unsafe("Word fills that text from the document's properties, and would put it back");
  }
  return pieces.map((piece, index) => [piece, {
    start: Math.max(change.start - piece.start, 0),
    end: Math.min(change.end - piece.start, piece.text.length),
    text: index === 0 ? change.text : "",
  }]);
}

function rewritePiece(xml: string, paragraph: Paragraph, piece: Piece, parts: readonly Splice[]): Splice[] {
  const { start, end, name } = piece.node;
  const prefix = prefixOf(piece.node);
  const markup = (text: string): string =>
    text.split(/([\t\n])/).map((part) => {
      if (part === "\n") return lineEnd(xml, paragraph.node, piece.run);
      if (part === "\t") return element(`${prefix}tab`);
      return part && element(`${prefix}t`, { "xml:space": "preserve" }, escapeXml(part));
    }).join("");
  if (name === "t") return [{ start, end, text: markup(applySplices(piece.text, parts)) }];
  return parts.map((part) => ({
    start: part.start ? end : start,
    end: part.end ? end : start,
    text: markup(part.text),
  }));
}

/** Ends the paragraph and starts one like it. Inside a link, a tracked change or the like, it only breaks the line. */
function lineEnd(xml: string, paragraph: XmlElement, run: XmlElement): string {
  const [style, runStyle] = [child(paragraph, "pPr"), child(run, "rPr")];
  const canSplit = paragraph.children.includes(run) &&
    [style, runStyle].every((node) => descendants(node, "sectPr", "ins", "del", "pPrChange", "rPrChange").length === 0);
  if (!canSplit) return element(`${prefixOf(run)}br`);
  const source = (node?: XmlElement): string => node ? xml.slice(node.start, node.end) : "";
  const [p, r] = [paragraph.qualifiedName, run.qualifiedName];
  return `</${r}></${p}><${p}>${source(style)}<${r}>${source(runStyle)}`;
}
