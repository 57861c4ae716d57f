import { stripVTControlCharacters } from "node:util";
import { clipChars } from "../../../text/clip.ts";
import { oneLine, type TextWriter } from "../document_text.ts";
import { damaged } from "../failures.ts";

const OUTPUT_END_LINES = 10;
const LONGEST_OUTPUT_LINE = 200;

type Lines = string | string[];

interface Output {
  text?: Lines;
  data?: Record<string, Lines>;
  ename?: string;
  evalue?: string;
}

/** `input` and `worksheets` belong to format 3. */
interface Notebook {
  cells?: { cell_type: string; source?: Lines; input?: Lines; outputs?: Output[] }[];
  worksheets?: Notebook[];
}

const joined = (lines: Lines = ""): string => [lines].flat().join("");

export function readNotebook(bytes: Uint8Array, out: TextWriter): void {
  const notebook: Notebook = JSON.parse(new TextDecoder().decode(bytes));
  const cells = notebook.cells ?? notebook.worksheets?.flatMap((sheet) => sheet.cells ?? []);
  if (!cells) throw damaged("it has no list of cells");
  for (const [index, { cell_type, source, input, outputs = [] }] of cells.entries()) {
    const text = joined(source ?? input);
    const entry = out.section("cell", `cell ${index + 1}`, `(${cell_type})`);
    entry.name += ` ${oneLine(text.trimStart().split("\n", 1)[0])}`;
    out.paragraph(text);
    for (const output of outputs) out.paragraph(`[output] ${shortened(outputText(output))}`);
  }
}

function outputText({ text, data = {}, ename, evalue }: Output): string {
  if (ename) return `${ename}: ${evalue}`;
  const others = Object.keys(data).filter((type) => type !== "text/plain");
  return joined(text ?? data["text/plain"]) + (others.length > 0 ? ` (${others.join(", ")} not shown)` : "");
}

function shortened(output: string): string {
  const lines = stripVTControlCharacters(output).trim().split(/\r\n?|\n/);
  const excess = lines.length - 2 * OUTPUT_END_LINES;
  if (excess > 1) lines.splice(OUTPUT_END_LINES, excess, `(${excess} lines not shown)`);
  return lines.map((line) => line.length > LONGEST_OUTPUT_LINE ? `${clipChars(line, LONGEST_OUTPUT_LINE)}…` : line)
    .join("\n");
}
