import { ToolError } from "../../base/errors.ts";
import { definitionsOf, findSymbol } from "../../code/definitions/definitions.ts";
import type { AllowedPath } from "../../disk/allowed_path.ts";
import { openDocument } from "../../files/open_document.ts";
import type { Plan } from "../../journal/plan/plan.ts";
import { spanOfLines } from "../../text/edit/line_edits.ts";
import type { OperationContext } from "../context.ts";
import { spliceText } from "../edit_text.ts";
import { writeText } from "../write_text.ts";
import { needed } from "./in_order.ts";
import type { Operation } from "./input.ts";

/** Moves lines to another file. A new one gets their very bytes; one that exists keeps its own encoding and line ends. */
export async function planExtract(operation: Operation, plan: Plan, context: OperationContext): Promise<void> {
  const source = await plan.resolve(needed(operation, "source"), "write");
  const destination = await plan.resolve(needed(operation, "destination"), "append");
  if (source.real === destination.real) {
    throw new ToolError("VALIDATION", "The source and the destination are one file.", "Name another destination.");
  }
  if (plan.kind(destination) && !operation.append) {
    throw new ToolError("EXISTS", `${destination.shown} already exists.`, "Pass append: true to add the lines to it.");
  }
  const document = await openDocument(context, plan, source);
  const { text } = document;
  const { startLine, endLine } = await linesOf(operation, source, text, context);
  const { start, end } = spanOfLines(text, startLine, endLine);
  if (plan.kind(destination)) {
    const existing = (await openDocument(context, plan, destination)).text;
    const lead = existing === "" || existing.endsWith("\n") ? "" : "\n";
    await writeText(context, plan, destination, lead + text.slice(start, end), { how: "append" });
  } else {
    const allButTheLines = [{ start: 0, end: start, text: "" }, { start: end, end: text.length, text: "" }];
    spliceText(plan, destination, document, allButTheLines);
  }
  spliceText(plan, source, document, [{ start, end, text: "" }]);
}

async function linesOf(
  operation: Operation,
  source: AllowedPath,
  text: string,
  context: OperationContext,
): Promise<{ startLine: number; endLine: number }> {
  const { symbol, start_line } = operation;
  if (symbol === undefined) {
    return { startLine: needed(operation, "start_line"), endLine: needed(operation, "end_line") };
  }
  if (start_line) throw new ToolError("VALIDATION", "Both symbol and start_line are given.", "Send one of them.");
  const found = await definitionsOf(context, source.shown, text);
  // Around a syntax error, a definition's last line may be wrong.
  if (found && !found.partial) return findSymbol(found.definitions, symbol);
  throw new ToolError(
    "VALIDATION",
    `${source.shown} could not be parsed whole.`,
    "Use start_line and end_line.",
  );
}
