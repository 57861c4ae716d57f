// edit_file on Word files, Excel files and the cells of notebooks.
import { ToolError } from "../base/errors.ts";
import type { AllowedPath } from "../disk/allowed_path.ts";
import type { ConventionsContext } from "../files/conventions.ts";
import type { NotebookEdit } from "../files/documents/editing/notebook.ts";
import type { CellEdit } from "../files/documents/editing/workbook.ts";
import { documentFormat } from "../files/documents/formats.ts";
import { openDocument } from "../files/open_document.ts";
import type { Plan } from "../journal/plan/plan.ts";
import type { EditRequest } from "../text/edit/edit_request.ts";
import { compute } from "../threads/compute.ts";
import type { ChangeNotes } from "./context.ts";
import type { EditArguments } from "./edit_input.ts";
import { editRequest } from "./edit_modes.ts";
import { spliceText } from "./edit_text.ts";

type Arguments = Partial<EditArguments>;
type Name = keyof Arguments;

const FOR_ANY_EDIT = ["path", "dry_run", "expected_hash", "diff_format", "allow_rewrite", "strict", "case_sensitive"];

export async function planDocumentEdit(
  args: Arguments,
  file: AllowedPath,
  plan: Plan,
  context: ConventionsContext,
): Promise<ChangeNotes> {
  const format = documentFormat(file.shown);
  try {
    if (format === "ipynb" && args.cell) return await planNotebookEdit(args, file, plan, context);
    if (args.cell || args.cell_type) {
      throw invalid("cell and cell_type are for one cell of a notebook.", "Give cell, or for an Excel file, cells.");
    }
    if (args.cells && format !== "xlsx") throw invalid("cells is for .xlsx files.", "Use old_text and new_text.");
    if (format !== "docx" && format !== "xlsx") {
      const hint = "Only DOCX, XLSX and notebooks can be edited. Ask the user for a copy in one of those formats.";
      throw new ToolError("ENCODING", `A ${format!.toUpperCase()} file can be read, but not edited.`, hint);
    }
    const edit = format === "docx" ? { text: wordRequest(args) } : { cells: cellEdits(args) };
    const { editOffice } = await import("../files/documents/editing/office_task.ts");
    const { bytes, count, notes } = await compute(plan.job, editOffice, { bytes: plan.read(file), edit });
    plan.write(file, bytes);
    return { fields: { replacements: count }, remarks: notes };
  } catch (error) {
    throw error instanceof ToolError && !error.message.includes(file.shown) ? error.about(file.shown) : error;
  }
}

function invalid(message: string, hint: string): ToolError {
  return new ToolError("VALIDATION", message, hint);
}

/** Refuses any argument that is set, apart from `used` and those that every edit takes. */
function requireOnly(args: Arguments, used: readonly Name[]): void {
  const isDefault = ([name, value]: [string, unknown]): boolean =>
    !value || (name === "position" && value === "after") || (name === "mode" && value === "replace");
  const ignored = Object.entries(args).filter((entry) => !isDefault(entry)).map(([name]) => name)
    .filter((name) => !FOR_ANY_EDIT.includes(name) && !used.includes(name as Name));
  if (ignored.length > 0) throw invalid(`${ignored.join(", ")} cannot be used with ${used[0]}.`, "Leave that out.");
}

function wordRequest(args: Arguments): EditRequest {
  const request = args.symbol || args.column ? undefined : editRequest(args);
  if (request && ["replace", "multi", "regex"].includes(request.kind)) return request;
  throw invalid(
    "A Word file is edited by its text, not by lines, anchors, symbols or columns.",
    "Use old_text and new_text. A line end in new_text starts a new paragraph.",
  );
}

function cellEdits(args: Arguments): CellEdit[] {
  if (!args.cells) {
    throw invalid("An Excel file is edited by its cells.", 'Give edit_file cells: [{"sheet", "cell", "value"}].');
  }
  requireOnly(args, ["cells"]);
  return args.cells.map(({ sheet, cell, value, formula }) => {
    if (formula && !value) return { sheet, cell, content: { formula } };
    if (!formula && value !== undefined) return { sheet, cell, content: { value } };
    throw invalid(`Cell ${cell} needs either a value or a formula.`, 'To clear it, send value: "".');
  });
}

function notebookEdit(args: Arguments, cell: number): NotebookEdit {
  const { old_text, pattern, patterns, edits, anchor, start_line, cell_type: type, position, mode } = args;
  const requests = old_text || pattern || patterns || edits || anchor || start_line;
  if (requests && !args.cells && !args.symbol && !args.column && !type) {
    return { cell, kind: "text", request: editRequest(args) };
  }
  requireOnly(args, [
    "cell",
    "new_text",
    "position",
    "cell_type",
    "encoding",
    ...mode === "insert" ? ["mode" as const] : [],
  ]);
  if (args.new_text === undefined) throw invalid("new_text is required.", "It is the cell's whole source.");
  const source = args.new_text.replaceAll("\r\n", "\n");
  if (position || mode === "insert") {
    return { cell, kind: "insert", source, position: position ?? "after", type: type ?? "code" };
  }
  if (type) throw invalid("cell_type is for a new cell.", "Give position to insert one, or leave cell_type out.");
  return { cell, kind: "source", source };
}

async function planNotebookEdit(
  args: Arguments,
  file: AllowedPath,
  plan: Plan,
  context: ConventionsContext,
): Promise<ChangeNotes> {
  const edit = notebookEdit(args, args.cell!);
  const document = await openDocument(context, plan, file, args.encoding);
  const { editNotebook } = await import("../files/documents/editing/notebook.ts");
  const { splice, count, notes } = await compute(plan.job, editNotebook, { json: document.text, edit });
  spliceText(plan, file, document, [splice], args.encoding);
  return { fields: { replacements: count }, remarks: notes };
}
