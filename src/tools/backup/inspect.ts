// The actions that show changes as diffs.
import { namedList, timestamp } from "../../base/wording.ts";
import { stepsOn } from "../../history/go_back.ts";
import type { FileDiff } from "../../history/mod.ts";
import { HistoryService } from "../../history/service.ts";
import { backupId } from "../../journal/history.ts";
import type { Step } from "../../journal/steps/steps.ts";
import { fitPage, pageNotice } from "../../toolkit/page.ts";
import { describeRecord } from "../../toolkit/report/file_record.ts";
import { type ViewOptions, viewSteps } from "../../toolkit/report/step_views.ts";
import type { ToolContext } from "../../toolkit/tool.ts";
import type { BackupArgs, BackupResult } from "./mod.ts";
import { netSteps } from "./net_steps.ts";
import { required } from "./required.ts";

type DiffResult = BackupResult & { textOnly: { heading: string; notes: string[] } };

interface Showing extends Pick<ViewOptions, "bytesOf" | "outside"> {
  heading: string;
  fields: Pick<BackupResult, "backup_id" | "time" | "operation" | "name">;
  steps: readonly Step[];
  remarks?: string[];
}

export async function info(args: BackupArgs, context: ToolContext): Promise<DiffResult> {
  const service = await HistoryService.open(context);
  const { history } = service.sources;
  const change = history.find(required(args, "backup_id"));
  const fields = { backup_id: backupId(change.id), time: timestamp(change.time), operation: change.operation };
  const showing: Showing = {
    heading: Object.values(fields).join(" "),
    fields,
    steps: stepsOn(change, await service.fileAt(args.file_path), service.sources),
    bytesOf: (content, step) => step.op === "append" ? history.readIfKept(content) : history.read(content),
  };
  return await show(showing, args, context);
}

export async function compare(args: BackupArgs, context: ToolContext): Promise<DiffResult> {
  const backup_id = required(args, "backup_id");
  const history = await HistoryService.open(context);
  const { files } = await history.diff({ change: backup_id, toNow: true, path: args.file_path });
  return await show(
    { heading: `From before ${backup_id} to now`, fields: { backup_id }, ...netOf(files) },
    args,
    context,
  );
}

export async function changesSince(args: BackupArgs, context: ToolContext): Promise<DiffResult> {
  const history = await HistoryService.open(context);
  const { name, broken } = history.checkpoint(args);
  const net = netOf((await history.diff({ checkpoint: name, path: args.file_path })).files);
  if (broken) net.remarks.push("Some changes since then have been pruned and are not shown.");
  return await show({ heading: `Since "${name}"`, fields: { name }, ...net }, args, context);
}

function netOf(diffs: FileDiff[]): Required<Omit<Showing, "heading" | "fields">> {
  const { steps, contents, outside } = netSteps(diffs);
  const named = (test: (diff: FileDiff) => boolean): string[] =>
    diffs.filter(test).map(({ before, after }) => (after ?? before)!.path);
  const remarks = [
    ...namedList("Changed outside too, and shown apart", named(({ by }) => by === "outside")),
    ...namedList("Changed outside too, which is mixed into the diff", named(({ by }) => by === "both")),
    ...namedList("Too large to compare", named(({ missing }) => missing === "too large")),
  ];
  return { steps, outside, remarks, bytesOf: ({ hash }) => contents.get(hash) };
}

async function show(
  showing: Showing,
  { offset = 0, diff_format = "auto" }: BackupArgs,
  { policy, settings, broker }: ToolContext,
): Promise<DiffResult> {
  const { heading, fields, steps, bytesOf, outside, remarks = [] } = showing;
  const diffBytes = settings.maxResponseSize * 0.7;
  const format = diff_format === "auto" ? "full" : diff_format;
  const options = { policy, settings, broker, format, diffBytes, bytesOf, outside };
  const { files, diff, ...views } = await viewSteps(steps, options);
  const isDiffCut = views.isDiffCut && format === "full";
  const notes = [...remarks, ...isDiffCut ? ["The diff is cut short: pass file_path to see one file."] : []];
  const frame = [heading, fields, diff, notes];
  const page = fitPage(
    { items: files.slice(offset), total: files.length, offset, line: describeRecord, frame },
    settings,
  );
  return {
    status: files.length > 0 ? "ok" : "empty",
    ...fields,
    files: page.records,
    diff,
    note: notes.join(" ") || undefined,
    ...page.fields,
    ...isDiffCut && { truncated: true },
    textOnly: { heading, notes },
  };
}

export function renderDiff(result: DiffResult): string {
  const { status, files = [], diff, textOnly: { heading, notes } } = result;
  if (status === "empty") return [`${heading}: no difference.`, ...notes].join("\n");
  return [heading, ...files.map(describeRecord), ...pageNotice(result), diff, ...notes].filter(Boolean).join("\n");
}
