// Matches a query against a document's text, and says where in the document each line is.
import type { DocumentText } from "../../files/documents/mod.ts";
import type { Range } from "../../text/matcher.ts";
import type { LineMatcher } from "./line_matcher.ts";
import type { LineBlock } from "./scanner.ts";
import { spansByLine } from "./spans.ts";

/** The address before each cell of a sheet's row. */
const CELL_LABEL = /^([A-Z]+\d+)(?: \([^)]*\))?: /;

/** A stretch of a line that is the document's own text. */
interface Piece {
  index: number;
  start: number;
  text: string;
  cell?: string;
}

/** The lines are those that read_file gives. With `findSpans` the text is matched whole, and else line by line. */
export async function scanDocument(
  document: DocumentText,
  matcher: LineMatcher,
  findSpans?: (text: string) => Promise<Range[]>,
): Promise<LineBlock> {
  const { format, text, places } = document;
  if (!matcher.query.mayBeIn(text)) return { firstLine: 1, lines: [], hits: new Map() };
  const lines = text.split("\n").slice(0, -1);
  const hasCells = format === "xlsx" || format === "xls" || format === "ods";
  const piecesOf = (index: number): Piece[] =>
    hasCells ? cellsOf(lines[index], index) : [{ index, start: 0, text: lines[index] }];
  const hits: Map<number, Range> = findSpans ? spansByLine(lines, await findSpans(text)) : new Map();
  if (!findSpans) {
    // Page marks and cell addresses are ours, so they are not matched.
    const marks = new Set(places.filter(({ isMark }) => isMark).map(({ line }) => line - 1));
    const pieces = lines.flatMap((line, index) =>
      marks.has(index) || !matcher.query.mayBeIn(line) ? [] : piecesOf(index)
    );
    for (const [at, match] of await matcher.hitsIn(pieces.map((piece) => piece.text))) {
      const { index, start } = pieces[at];
      if (!hits.has(index)) hits.set(index, { start: start + match.start, end: start + match.end });
    }
  }
  const placeOfHit = new Map<number, string>();
  let passed = 0;
  for (const [index, hit] of hits) {
    while (places[passed]?.line <= index + 1) passed++;
    const place = places[passed - 1]?.place ?? `paragraph ${index + 1}`;
    const cell = piecesOf(index).findLast(({ start }) => start <= hit.start)?.cell;
    placeOfHit.set(index, cell ? `${place}, cell ${cell}` : place);
  }
  return { firstLine: 1, lines, hits, places: placeOfHit };
}

function cellsOf(row: string, index: number): Piece[] {
  let next = 0;
  return row.split("\t").map((labelled) => {
    const [label = "", cell] = CELL_LABEL.exec(labelled) ?? [];
    const start = next + label.length;
    next += labelled.length + 1;
    return { index, start, text: labelled.slice(label.length), cell };
  });
}
