import { ToolError } from "../../base/errors.ts";
import { openDocument } from "../../files/open_document.ts";
import { guardEdits } from "../../operations/guards/new_text.ts";
import { planMove } from "../../operations/transfer.ts";
import { writeText } from "../../operations/write_text.ts";
import { wholeDiff } from "../../text/diff/whole_diff.ts";
import { TextDocument } from "../../text/edit/document.ts";
import { findEdits } from "../../text/edit/edit_request.ts";
import { compute } from "../../threads/compute.ts";
import type { ChangeReport } from "../../toolkit/report/change_report.ts";
import type { ChangeOptions, Planner, ToolContext } from "../../toolkit/tool.ts";
import { answer } from "./answer.ts";
import type { Answer } from "./mod.ts";

/** The usual hints for these codes name parameters that this profile lacks. */
const HINTS: Partial<Record<ToolError["code"], string>> = {
  AMBIGUOUS: "Add neighbouring lines to oldText until it fits one place.",
  REWRITE_BLOCKED: "To replace the whole file, use write_file.",
  EXISTS: "Choose a path that is free, or move what is there out of the way.",
  HASH_REQUIRED: "Read the file again, then repeat the change.",
  ENCODING: "Keep to text that the file's encoding holds. The owner can name it with --fallback-encoding.",
};

async function change(context: ToolContext, planner: Planner, options?: ChangeOptions): Promise<ChangeReport> {
  try {
    return await context.change(planner, options);
  } catch (error) {
    if (!(error instanceof ToolError) || !HINTS[error.code]) throw error;
    throw new ToolError(error.code, error.message, HINTS[error.code]!, {}, { cause: error });
  }
}

export async function write(args: { path: string; content: string }, context: ToolContext): Promise<Answer> {
  const result = await change(context, async (plan) => {
    await writeText(context, plan, await plan.resolve(args.path, "write"), args.content);
  });
  return answer(`Successfully wrote to ${args.path}`, context.settings, result);
}

export async function makeFolder({ path }: { path: string }, context: ToolContext): Promise<Answer> {
  const result = await change(context, async (plan) => {
    plan.mkdir(await plan.resolve(path, "append"));
  });
  return answer(`Successfully created directory ${path}`, context.settings, result);
}

export async function move(
  { source, destination }: { source: string; destination: string },
  context: ToolContext,
): Promise<Answer> {
  // The reference server takes a final slash for nothing.
  const dest_path = destination.replace(/(?<=.)[\\/]$/, "");
  const result = await change(context, (plan) => planMove(plan, { source_path: source, dest_path }));
  return answer(`Successfully moved ${source} to ${destination}`, context.settings, result);
}

export async function edit(
  { path, edits, dryRun }: { path: string; edits: { oldText: string; newText: string }[]; dryRun: boolean },
  context: ToolContext,
): Promise<Answer> {
  let diff = "";
  const result = await change(context, async (plan) => {
    const file = await plan.resolve(path, "write");
    const original = await openDocument(context, plan, file);
    let document = original;
    // Each edit sees what the ones before it made, unlike in multi_edit.
    for (const texts of edits) {
      const found = await findEdits(document, { kind: "replace", called: "oldText", ...texts }, context.job);
      guardEdits(plan, file, document.text, found.edits);
      document = await TextDocument.from(document.splice(found.edits), document.encoding);
    }
    await writeText(context, plan, file, document.bytes, { how: "edit" });
    const { hunks } = await compute(plan.job, wholeDiff, { before: original.text, after: document.text, context: 4 });
    diff = fencedDiff(file.real, hunks);
  }, { dryRun });
  return answer(diff, context.settings, result);
}

function fencedDiff(path: string, hunks: string): string {
  const header = [`Index: ${path}`, "=".repeat(67), `--- ${path}\toriginal`, `+++ ${path}\tmodified`];
  const diff = (hunks ? [...header, hunks] : header).join("\n");
  const longestRun = diff.matchAll(/`+/g).reduce((most, [run]) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longestRun + 1);
  return `${fence}diff\n${diff}\n${fence}\n\n`;
}
