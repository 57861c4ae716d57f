// The text of a PDF page, with wide gaps padded so that a table keeps its columns.
import type { Pdf } from "./pdfium.ts";

/** The width on the page that one column of the text stands for. */
const POINTS_PER_COLUMN = 5;
const LAST_COLUMN = 240;
const SPACE = 32;
const LF = 10;
const CR = 13;

/** Words with no wide gap between them, and where on the page they start. */
interface Run {
  left: number;
  text: string;
}

export function pageText(pdf: Pdf, page: number): string {
  const textPage = pdf.api.FPDFText_LoadPage(page);
  try {
    return layOut(pdf.withMemory(16, (box) => linesOf(pdf, textPage, box)));
  } finally {
    pdf.api.FPDFText_ClosePage(textPage);
  }
}

function linesOf({ api }: Pdf, textPage: number, boxPointer: number): Run[][] {
  // A character's left, top, right and bottom. Nothing below allocates, so the view stays valid.
  const box = new Float32Array(api.memory.buffer, boxPointer, 4);
  const lines: Run[][] = [];
  let run: Run | undefined;
  let previous = 0;
  let isAfterSpace = false;
  for (let index = 0, count = api.FPDFText_CountChars(textPage); index < count; index++) {
    const code = api.FPDFText_GetUnicode(textPage, index);
    if (code === LF || code === CR) run = undefined;
    if (code === SPACE || code === 9) isAfterSpace = true;
    // PDFium gives 2 or U+FFFE for a hyphen that broke a word, whose halves it has joined.
    if (code <= SPACE || code === 0xfffe || code === 0xffff || code > 0x10ffff) continue;
    if (!run) {
      api.FPDFText_GetLooseCharBox(textPage, index, boxPointer);
      run = { left: box[0], text: "" };
      lines.push([run]);
    } else if (isAfterSpace) {
      api.FPDFText_GetLooseCharBox(textPage, previous, boxPointer);
      const right = box[2];
      api.FPDFText_GetLooseCharBox(textPage, index, boxPointer);
      const isWide = box[0] - right > Math.max(POINTS_PER_COLUMN, box[1] - box[3]);
      if (isWide) {
        run = { left: box[0], text: "" };
        lines.at(-1)!.push(run);
      } else run.text += " ";
    }
    run.text += String.fromCodePoint(code);
    previous = index;
    isAfterSpace = false;
  }
  return lines;
}

/** Only lines with a gap are indented, since padding costs the reader tokens. */
function layOut(lines: Run[][]): string {
  const margin = lines.reduce((least, [{ left }]) => Math.min(least, left), Infinity);
  const padded = (line: string, { left, text }: Run): string => {
    const column = Math.min(LAST_COLUMN, Math.round((left - margin) / POINTS_PER_COLUMN));
    return (line && `${line}  `).padEnd(column) + text;
  };
  const text = lines.map((runs) => runs.length === 1 ? runs[0].text : runs.reduce(padded, "")).join("\n");
  return text.replace(/[\ufb00-\ufb06]/g, (ligature) => ligature.normalize("NFKC"));
}
