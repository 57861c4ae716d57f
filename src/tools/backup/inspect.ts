// The actions that show changes as diffs.
import { backupId } from "../../journal/history.ts";
import { netEffect, type Trace } from "../../journal/net_effect.ts";
import type { Step } from "../../journal/steps.ts";
import { isInside } from "../../policy/paths.ts";
import { fitPage } from "../page.ts";
import { timestamp } from "../reading/wording.ts";
import { describeRecord } from "../report/file_record.ts";
import { type ViewOptions, viewSteps } from "../report/step_views.ts";
import type { ToolContext, ToolResult } from "../tool.ts";
import { findCheckpoint } from "./checkpoints.ts";
import { stepsOn } from "./go_back.ts";
import { type BackupArgs, required } from "./input.ts";
import { namedFile } from "./list.ts";
import { netSteps } from "./net_steps.ts";

interface Showing {
  heading: string;
  fields: Record<string, unknown>;
  steps: readonly Step[];
  bytesOf: ViewOptions["bytesOf"];
}

export async function info(args: BackupArgs, context: ToolContext): Promise<ToolResult> {
  const history = await context.journal.history();
  const change = history.find(required(args, "backup_id"));
  const fields = { backup_id: backupId(change.id), time: timestamp(change.time), operation: change.operation };
  return await show(
    {
      heading: Object.values(fields).join(" "),
      fields,
      steps: stepsOn(change, await namedFile(args, context), context),
      bytesOf: (content, step) => step.op === "append" ? undefined : history.read(content),
    },
    args,
    context,
  );
}

export async function compare(args: BackupArgs, context: ToolContext): Promise<ToolResult> {
  const history = await context.journal.history();
  const change = history.find(required(args, "backup_id"));
  const own = stepsOn(change, await namedFile(args, context), context);
  const traces = tracesOf([...own, ...history.since(change.id).flatMap(({ steps }) => steps)], context);
  const list = await netSteps(traces.filter(({ firstStep }) => firstStep < own.length), history, context);
  const backup_id = backupId(change.id);
  const showing = { heading: `From before ${backup_id} to now`, fields: { backup_id }, steps: list.steps };
  return await show({ ...showing, bytesOf: (content) => list.bytesOf(content) }, args, context);
}

export async function changesSince(args: BackupArgs, context: ToolContext): Promise<ToolResult> {
  const history = await context.journal.history();
  const { name, after_change, broken } = findCheckpoint(args, history, context);
  const file = await namedFile(args, context);
  const traces = tracesOf(history.since(after_change).flatMap(({ steps }) => steps), context).filter(({ then, now }) =>
    !file || [then, now].some((path) => path && isInside(file.real, path, context.policy.machine))
  );
  const list = await netSteps(traces, history, context);
  const note = broken ? "Some changes since then have been pruned and are not shown." : undefined;
  const showing = { heading: `Since "${name}"${note ? `. ${note}` : ""}`, fields: { name, note }, steps: list.steps };
  return await show({ ...showing, bytesOf: (content) => list.bytesOf(content) }, args, context);
}

function tracesOf(steps: Step[], { journal, policy }: ToolContext): Trace[] {
  return netEffect(steps, (id) => journal.paths.inStore("trash", id).real, policy.machine);
}

async function show(
  { heading, fields, steps, bytesOf }: Showing,
  args: BackupArgs,
  context: ToolContext,
): Promise<ToolResult> {
  const { policy, settings } = context;
  const diffBytes = settings.maxResponseSize * 0.7;
  const { files, diff, isDiffCut } = await viewSteps(steps, { policy, settings, format: "full", diffBytes, bytesOf });
  const { offset = 0 } = args;
  const cut = isDiffCut ? "The diff is cut short: pass file_path to see one file." : undefined;
  const frame = [heading, fields, diff, cut];
  const page = fitPage(
    { items: files.slice(offset), total: files.length, offset, line: describeRecord, frame },
    settings,
  );
  const lines = files.length > 0 ? [heading, ...page.lines, ...page.notice, diff, cut] : [`${heading}: no difference.`];
  return {
    text: lines.filter(Boolean).join("\n"),
    data: {
      status: files.length > 0 ? "ok" : "empty",
      ...fields,
      files: page.records,
      diff,
      ...page.fields,
      ...cut && { truncated: true, note: [fields.note, cut].join(" ").trim() },
    },
  };
}
