import { ToolError } from "../../base/errors.ts";
import { linesWithComment, removal } from "../../code/definitions/layout.ts";
import { languageOf } from "../../code/languages.ts";
import type { AllowedPath } from "../../disk/allowed_path.ts";
import { openDocument } from "../../files/open_document.ts";
import type { Plan } from "../../journal/plan/plan.ts";
import { spanOfLines } from "../../text/edit/line_edits.ts";
import { escapeRegex } from "../../text/caller_regex.ts";
import type { Range } from "../../text/matcher.ts";
import type { OperationContext } from "../context.ts";
import { spliceText } from "../edit_text.ts";
import { findReferrers, type Referrers } from "../references.ts";
import { requireWhole, symbolIn } from "../symbol_edit.ts";
import { writeText } from "../write_text.ts";
import { needed } from "./in_order.ts";
import type { Operation } from "./input.ts";

/** Moves lines to another file. A new one gets their very bytes; one that exists keeps its own encoding and line ends.
 * For a symbol, it resolves to the files that hold its name. */
export async function planExtract(
  operation: Operation,
  plan: Plan,
  context: OperationContext,
): Promise<Referrers | undefined> {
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
  const { lines: { start, end }, cut, name } = await partOf(operation, source, text, context);
  if (plan.kind(destination)) {
    const existing = (await openDocument(context, plan, destination)).text;
    const gap = !name ? 0 : languageOf(destination.shown) === "python" ? 2 : 1;
    const endings = /\n{0,3}$/.exec(existing.slice(-3))![0].length;
    const lead = existing === "" ? "" : "\n".repeat(Math.max(0, 1 + gap - endings));
    await writeText(context, plan, destination, lead + text.slice(start, end), { how: "append" });
  } else {
    const allButTheLines = [{ start: 0, end: start, text: "" }, { start: end, end: text.length, text: "" }];
    spliceText(plan, destination, document, allButTheLines);
  }
  spliceText(plan, source, document, [{ ...cut, text: "" }]);
  if (!name) return undefined;
  const word = new RegExp(`(?<![\\p{L}\\p{N}_])${escapeRegex(name)}(?![\\p{L}\\p{N}_])`, "u");
  const rest = text.slice(0, start) + text.slice(end);
  const refers = ({ real }: AllowedPath, onDisk: string): boolean =>
    real !== destination.real && word.test(real === source.real ? rest : onDisk);
  return await findReferrers(source, [name], refers, context);
}

/** What goes to the destination, and what is cut from the source, which for a symbol includes some blank lines. */
async function partOf(
  operation: Operation,
  source: AllowedPath,
  text: string,
  context: OperationContext,
): Promise<{ lines: Range; cut: Range; name?: string }> {
  const { symbol, start_line } = operation;
  if (symbol === undefined) {
    const lines = spanOfLines(text, needed(operation, "start_line"), needed(operation, "end_line"));
    return { lines, cut: lines };
  }
  if (start_line) throw new ToolError("VALIDATION", "Both symbol and start_line are given.", "Send one of them.");
  const definition = requireWhole(await symbolIn(source.shown, text, symbol, context));
  return { lines: linesWithComment(definition, text), cut: removal(definition, text), name: definition.name };
}
