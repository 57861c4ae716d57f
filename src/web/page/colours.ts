// Cuts lines into pieces by their syntax and by the words that changed. The pieces are plain text, never markup.
import { diffWordsWithSpace } from "diff";
import { common, createLowlight } from "lowlight";
import type { Line } from "./rows.ts";

const LONGEST_COMPARED = 1000;
const MOST_COLOURED_CHARS = 50_000;
/** Marking more of a line than this share says nothing. */
const MOST_MARKED = 0.7;

const lowlight = createLowlight(common);
type Nodes = ReturnType<typeof lowlight.highlight>["children"];

export interface Piece {
  text: string;
  /** The class of its syntax colour. */
  syntax?: string;
  isChanged?: boolean;
}

/** Each side's lines are parsed together, so that a comment or a string can span them. */
export function piecesOf(lines: readonly Line[], path: string): Map<Line, Piece[]> {
  const language = /[^./]*$/.exec(path)![0].toLowerCase();
  const pieces = new Map<Line, Piece[]>();
  for (const absent of ["added", "removed"]) {
    const side = lines.filter((line) => line.kind !== absent);
    const coloured = colour(side.map((line) => line.text).join("\n"), language);
    side.forEach((line, index) => pieces.set(line, markWords(coloured[index], line)));
  }
  return pieces;
}

function colour(text: string, language: string): Piece[][] {
  if (!lowlight.registered(language) || text.length > MOST_COLOURED_CHARS) {
    return text.split("\n").map((text) => [{ text }]);
  }
  const lines: Piece[][] = [[]];
  const add = (nodes: Nodes, syntax?: string): void => {
    for (const node of nodes) {
      if (node.type === "element") add(node.children, (node.properties.className as string[])[0]);
      if (node.type !== "text") continue;
      const [first, ...others] = node.value.split("\n");
      lines.at(-1)!.push({ text: first, syntax });
      for (const text of others) lines.push([{ text, syntax }]);
    }
  };
  add(lowlight.highlight(language, text).children);
  return lines;
}

function markWords(pieces: Piece[], { text, counterpart, kind }: Line): Piece[] {
  if (counterpart === undefined || text.length + counterpart.length > LONGEST_COMPARED) return pieces;
  const words = kind === "added" ? diffWordsWithSpace(counterpart, text) : diffWordsWithSpace(text, counterpart);
  const isChanged = words.filter((word) => kind === "added" ? !word.removed : !word.added)
    .flatMap((word) => Array<boolean>(word.value.length).fill(word.added || word.removed));
  if (isChanged.filter(Boolean).length > text.length * MOST_MARKED) return pieces;
  const marked: Piece[] = [];
  let offset = 0;
  for (const { text, syntax } of pieces) {
    for (let start = 0, end = 1; start < text.length; end++) {
      if (end < text.length && isChanged[offset + end] === isChanged[offset + start]) continue;
      marked.push({ text: text.slice(start, end), syntax, isChanged: isChanged[offset + start] });
      start = end;
    }
    offset += text.length;
  }
  return marked;
}
