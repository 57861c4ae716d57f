// Reads the arguments of an edit that has `column`, and plans it.
import { ToolError } from "../base/errors.ts";
import type { AllowedPath } from "../disk/allowed_path.ts";
import type { Plan } from "../journal/plan/plan.ts";
import type { ValueChange } from "../text/table/column_edit.ts";
import { asRegex, linesOf } from "./confined_request.ts";
import type { ChangeNotes, OperationContext } from "./context.ts";
import { editBlocks } from "./edit_blocks.ts";
import { ColumnEditor, type ColumnRequest } from "./edit_column.ts";
import type { EditArguments } from "./edit_input.ts";
import { editRequest } from "./edit_modes.ts";

type Arguments = Partial<EditArguments>;

const withLf = (text: string): string => text.replaceAll("\r\n", "\n");

export async function planColumnEdit(
  context: OperationContext,
  plan: Plan,
  file: AllowedPath,
  args: Arguments,
): Promise<ChangeNotes> {
  const request = columnRequest(args);
  const { count, remarks } = await editBlocks(context, plan, file, {
    newEditor: () => new ColumnEditor(request, file.shown, plan.job),
    encoding: args.encoding,
    expectedCount: args.expected_replacements,
  });
  return { fields: { replacements: count }, remarks };
}

function columnRequest(args: Arguments): ColumnRequest {
  const unusable = (["occurrence", "symbol"] as const).find((name) => args[name]);
  if (unusable) {
    const hint = "Leave it out. start_line and end_line choose rows.";
    throw new ToolError("VALIDATION", `${unusable} cannot be used with column.`, hint);
  }
  return { column: args.column!, lines: linesOf(args), change: valueChange(args) };
}

function valueChange(args: Arguments): ValueChange {
  const request = editRequest({ ...args, start_line: undefined, end_line: undefined });
  if (request.kind === "replace" && !args.pattern && args.mode !== "search_replace") {
    const { oldText, newText, ignoreCase } = request;
    return { kind: "whole", oldValue: withLf(oldText), newValue: withLf(newText), ignoreCase };
  }
  const regex = asRegex(request);
  if (!regex) {
    const hint = "Send old_text and new_text, or pattern and replacement.";
    throw new ToolError("VALIDATION", "column cannot be used with this kind of edit.", hint);
  }
  const rules = regex.rules.map((rule) => ({ ...rule, replacement: withLf(rule.replacement) }));
  const holds = request.kind === "replace" ? withLf(request.oldText) : undefined;
  return { kind: "inside", request: { ...regex, rules }, holds };
}
