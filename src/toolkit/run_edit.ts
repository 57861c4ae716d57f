import { namedList } from "../base/wording.ts";
import type { AllowedPath } from "../disk/allowed_path.ts";
import { documentFormat, isBinaryDocument } from "../files/documents/formats.ts";
import type { Plan } from "../journal/plan/plan.ts";
import { isStreamed } from "../journal/plan/streamed.ts";
import { confinedRequest, isConfined } from "../operations/confined_request.ts";
import type { EditArguments } from "../operations/edit_input.ts";
import { editRequest } from "../operations/edit_modes.ts";
import { editText } from "../operations/edit_text.ts";
import { sha256 } from "../text/hash.ts";
import type { ChangeReport } from "./report/change_report.ts";
import type { ToolContext } from "./tool.ts";

/** The `run` of edit_file and multi_edit. */
export function runEdit(args: Partial<EditArguments> & { path: string }, context: ToolContext): Promise<ChangeReport> {
  return context.change(async (plan) => {
    const file = await plan.resolve(args.path, "write");
    if (isDocumentEdit(args, file, plan)) {
      return (await import("../operations/edit_document.ts")).planDocumentEdit(args, file, plan, context);
    }
    if (args.column) {
      return await (await import("../operations/column_request.ts")).planColumnEdit(context, plan, file, args);
    }
    if (args.symbol) return (await import("../operations/symbol_edit.ts")).planSymbolEdit(args, file, plan, context);
    const request = isConfined(args) ? confinedRequest(args) : editRequest(args);
    if (plan.kind(file) === "file" && isStreamed({ size: plan.size(file) })) {
      const { planLargeEdit } = await import("../operations/replace_in_lines.ts");
      return await planLargeEdit(context, plan, file, request, args.encoding);
    }
    const { document, count, method, unmatched = [], notes = [] } = await editText(
      context,
      plan,
      file,
      request,
      args.encoding,
    );
    if (request.kind !== "range") {
      return {
        fields: { replacements: request.kind === "insert" ? undefined : count, match_method: method },
        remarks: [...notes, ...namedList("Matched nothing", unmatched.map((index) => `patterns[${index}]`))],
        isExact: request.kind !== "regex" && (method ?? "exact") === "exact",
      };
    }
    if (request.oldText) return;
    const { seen } = context.journal;
    if (seen.linesOf(file.real)?.haveMoved([request.startLine, request.endLine])) {
      const remark = "Your own edits have moved these lines since you read them, so check the diff.";
      return { fields: { stale_read: true }, remarks: [remark] };
    }
    if (args.expected_hash || seen.hashOf(file.real) === sha256(document.bytes)) return;
    return { fields: { stale_read: true }, remarks: ["The file was not read as it stood, so check the lines."] };
  });
}

/** `encoding` makes any file text, and a notebook is text unless a cell is named. */
function isDocumentEdit(args: Partial<EditArguments>, file: AllowedPath, plan: Plan): boolean {
  if (args.cell || args.cells || args.cell_type) return true;
  if (args.encoding || !documentFormat(file.shown)) return false;
  return isBinaryDocument(file.shown, plan.readPart(file, 0, 1024));
}
