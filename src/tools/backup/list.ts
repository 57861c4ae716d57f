import type { Settings } from "../../base/settings.ts";
import type { ChangeSummary } from "../../history/mod.ts";
import { HistoryService } from "../../history/service.ts";
import { summarize } from "../../history/timeline.ts";
import { fitPage } from "../../toolkit/page.ts";
import type { ToolContext, ToolResult } from "../../toolkit/tool.ts";
import type { BackupArgs } from "./input.ts";
import { changeRecord, describeChange } from "./records.ts";

const DEFAULT_LIMIT = 20;
const HOUR = 60 * 60 * 1000;

export async function listChanges(args: BackupArgs, context: ToolContext): Promise<ToolResult> {
  const { offset = 0, limit = DEFAULT_LIMIT, newer_than_hours } = args;
  const { changes, older } = await (await HistoryService.open(context)).list({
    path: args.file_path,
    pathText: args.filter_path,
    tool: args.filter_operation,
    sinceTime: newer_than_hours && Date.now() - newer_than_hours * HOUR,
    offset,
    limit,
  });
  const total = offset + changes.length + older;
  return pageOf(changes, { offset, total, ifEmpty: "No changes are recorded here." }, context.settings);
}

export async function undoChain(args: BackupArgs, context: ToolContext): Promise<ToolResult> {
  const { offset = 0, limit = DEFAULT_LIMIT } = args;
  const service = await HistoryService.open(context);
  const { history } = service.sources;
  const file = await service.fileAt(args.file_path);
  const steps = history.undoable(file).toArray();
  const shown = steps.slice(offset, offset + limit).map(({ change }) => summarize(change, service.sources));
  const paging = { offset, total: steps.length, ifEmpty: "There is nothing to undo." };
  const { text, data } = pageOf(shown, paging, context.settings);
  const redo_count = history.redoable(file).length;
  return { text: redo_count > 0 ? `${text}\n${redo_count} more can be redone.` : text, data: { ...data, redo_count } };
}

function pageOf(
  changes: ChangeSummary[],
  { offset, total, ifEmpty }: { offset: number; total: number; ifEmpty: string },
  settings: Settings,
): ToolResult {
  const items = changes.map(changeRecord);
  const page = fitPage({ items, total, offset, maxItems: items.length, line: describeChange }, settings);
  return {
    text: [...page.lines, ...page.notice].join("\n") || ifEmpty,
    data: { status: page.lines.length > 0 ? "ok" : "empty", changes: page.records, ...page.fields },
  };
}
