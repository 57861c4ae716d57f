// The actions that list the history or the trash.
import type { Settings } from "../../base/settings.ts";
import type { ChangeSummary } from "../../history/mod.ts";
import { HistoryService } from "../../history/service.ts";
import { COUNTED_AT_MOST, summarize } from "../../history/timeline.ts";
import { fitPage, pageNotice } from "../../toolkit/page.ts";
import type { ToolContext } from "../../toolkit/tool.ts";
import type { BackupArgs, BackupResult } from "./mod.ts";
import { changeRecord, describeChange, describeTrash, recordLines, trashRecord } from "./records.ts";

const DEFAULT_LIMIT = 20;
const HOUR = 60 * 60 * 1000;

export async function listChanges(args: BackupArgs, context: ToolContext): Promise<BackupResult> {
  const { offset = 0, limit = DEFAULT_LIMIT, newer_than_hours } = args;
  const { changes, older } = await (await HistoryService.open(context)).list({
    path: args.file_path,
    pathText: args.filter_path,
    tool: args.filter_operation,
    sinceTime: newer_than_hours && Date.now() - newer_than_hours * HOUR,
    offset,
    limit,
  });
  return pageOf(changes, offset, offset + changes.length + older, context.settings);
}

export async function undoChain(args: BackupArgs, context: ToolContext): Promise<BackupResult> {
  const { offset = 0, limit = DEFAULT_LIMIT } = args;
  const service = await HistoryService.open(context);
  const { history } = service.sources;
  const file = await service.fileAt(args.file_path);
  const counted = offset + limit + COUNTED_AT_MOST;
  const steps = history.undoable(file).take(counted + 1).toArray();
  const total = steps.length > counted ? Math.max(steps.length, history.estimateUndoable(file)) : steps.length;
  const shown = steps.slice(offset, offset + limit).map(({ change }) => summarize(change, service.sources));
  return { ...pageOf(shown, offset, total, context.settings), redo_count: history.redoable(file).length };
}

function pageOf(changes: ChangeSummary[], offset: number, total: number, settings: Settings): BackupResult {
  const items = changes.map(changeRecord);
  const page = fitPage({ items, total, offset, maxItems: items.length, line: describeChange }, settings);
  return { status: page.records.length > 0 ? "ok" : "empty", changes: page.records, ...page.fields };
}

export async function listTrash(args: BackupArgs, context: ToolContext): Promise<BackupResult> {
  const { offset = 0, limit = context.settings.maxListItems } = args;
  const history = await HistoryService.open(context);
  const { items, total } = await history.trash({ path: args.file_path ?? args.filter_path, offset, limit });
  const paging = { items: items.map(trashRecord), total, offset, maxItems: limit, line: describeTrash };
  const page = fitPage(paging, context.settings);
  return { status: page.records.length > 0 ? "ok" : "empty", trash: page.records, ...page.fields };
}

export function renderList(ifEmpty: string): (result: BackupResult) => string {
  return (result) => {
    const text = [...recordLines(result), ...pageNotice(result)].join("\n") || ifEmpty;
    return result.redo_count ? `${text}\n${result.redo_count} more can be redone.` : text;
  };
}
