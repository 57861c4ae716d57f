// Edits one cell of a Jupyter notebook, as a splice of its JSON that follows the file's own layout.
import { findNodeAtLocation, getNodeValue, type Node, type ParseError, parseTree } from "jsonc-parser";
import { ToolError } from "../../../base/errors.ts";
import { counted } from "../../../base/wording.ts";
import { type EditRequest, findInView } from "../../../text/edit/edit_request.ts";
import { sha256 } from "../../../text/hash.ts";
import { defineTask } from "../../../threads/task.ts";
import { damaged } from "../failures.ts";
import { applySplices, type Splice } from "../writing/markup.ts";

/** Cells have ids from this version of format 4 on. */
const MINOR_WITH_IDS = 5;

export type NotebookEdit =
  & { cell: number }
  & (
    | { kind: "text"; request: EditRequest }
    | { kind: "source"; source: string }
    | { kind: "insert"; source: string; position: "before" | "after"; type: string }
  );

interface Edited {
  splice: Splice;
  count?: number;
  notes: string[];
}

export const editNotebook = defineTask({
  name: "edit_notebook",
  hint: "Look for a more distinctive text.",
  size: ({ json }: { json: string; edit: NotebookEdit }) => json.length,
  run({ json, edit }): Edited {
    const errors: ParseError[] = [];
    const root = parseTree(json, errors);
    const cells = root && findNodeAtLocation(root, ["cells"]);
    if (errors.length > 0 || cells?.type !== "array") throw damaged("it is not JSON with a list of cells");
    const { length } = cells.children!;
    const isAtEnd = edit.kind === "insert" && edit.cell === length + 1 && (edit.position === "before" || length === 0);
    if (edit.cell > length && !isAtEnd) {
      const message = `The notebook has ${counted(length, "cell")}, so there is no cell ${edit.cell}.`;
      throw new ToolError("NOT_FOUND", message, 'read_file with mode: "outline" lists them, from 1.');
    }
    if (edit.kind === "insert") return { splice: insertCell(json, root!, cells, edit), notes: [] };

    const cell = cells.children![edit.cell - 1];
    const node = findNodeAtLocation(cell, ["source"]);
    if (!node) throw damaged(`cell ${edit.cell} has no source`);
    const before = [getNodeValue(node)].flat().join("");
    const found = edit.kind === "text" ? findInView(before, edit.request) : undefined;
    const after = edit.kind === "source" ? edit.source : applySplices(before, [...found!.edits]);
    const text = after === before ? rawText(json, node) : sourceJson(json, node, after);
    const hasOutputs = findNodeAtLocation(cell, ["outputs", 0]) !== undefined;
    return {
      splice: { start: node.offset, end: node.offset + node.length, text },
      count: found?.count,
      notes: hasOutputs && after !== before ? ["The cell's saved outputs are still those of its old source."] : [],
    };
  },
});

function rawText(json: string, { offset, length }: Node): string {
  return json.slice(offset, offset + length);
}

function linesOf(source: string): string[] {
  return source.match(/[^\n]*\n|[^\n]+/g) ?? [];
}

/** The line end and indent before the line that holds `offset`. Empty if the JSON is all on one line. */
function lineStart(json: string, offset: number): string {
  const start = json.lastIndexOf("\n", offset);
  return start < 0 ? "" : /^\n[ \t]*/.exec(json.slice(start, offset))![0];
}

function indentUnit(json: string): string {
  return /^\s*\{\n([ \t]+)/.exec(json)?.[1] ?? "";
}

/** Lines that stay keep their spelling, such as \u escapes. */
function sourceJson(json: string, node: Node, source: string): string {
  if (node.type !== "array") return JSON.stringify(source);
  const old = node.children!;
  const spelled = new Map(old.map((line) => [line.value, rawText(json, line)]));
  const lines = linesOf(source).map((line) => spelled.get(line) ?? JSON.stringify(line));
  if (lines.length === 0) return "[]";
  const endOf = ({ offset, length }: Node): number => offset + length;
  const outer = lineStart(json, node.offset);
  const opening = old.length > 0 ? json.slice(node.offset + 1, old[0].offset) : outer + indentUnit(json);
  const closing = old.length > 0 ? json.slice(endOf(old.at(-1)!), endOf(node) - 1) : outer;
  const separator = old.length > 1 ? json.slice(endOf(old[0]), old[1].offset) : `,${opening}`;
  return `[${opening}${lines.join(separator)}${closing}]`;
}

function insertCell(json: string, root: Node, cells: Node, edit: NotebookEdit & { kind: "insert" }): Splice {
  const hasIds = findNodeAtLocation(root, ["nbformat_minor"])?.value >= MINOR_WITH_IDS;
  const isCode = edit.type === "code";
  const cell = {
    cell_type: edit.type,
    execution_count: isCode ? null : undefined,
    // Not random, so that the edit is the same when it is planned again after an approval.
    id: hasIds ? sha256(new TextEncoder().encode(json + edit.source)).slice(0, 8) : undefined,
    metadata: {},
    outputs: isCode ? [] : undefined,
    source: linesOf(edit.source),
  };
  const outer = lineStart(json, cells.offset);
  const inner = outer + indentUnit(json);
  const text = JSON.stringify(cell, null, indentUnit(json)).replaceAll("\n", inner);
  const list = cells.children!;
  if (list.length === 0) {
    return { start: cells.offset, end: cells.offset + cells.length, text: `[${inner}${text}${outer}]` };
  }
  const previous = list[edit.cell - (edit.position === "after" ? 1 : 2)];
  const at = previous ? previous.offset + previous.length : list[0].offset;
  return { start: at, end: at, text: previous ? `,${inner}${text}` : `${text},${inner}` };
}
