import { HistoryService } from "../../history/service.ts";
import { fitPage } from "../../toolkit/page.ts";
import type { ToolContext, ToolResult } from "../../toolkit/tool.ts";
import { type BackupArgs, required } from "./input.ts";
import { describeTrash, trashRecord } from "./records.ts";

export async function listTrash(args: BackupArgs, context: ToolContext): Promise<ToolResult> {
  const { offset = 0, limit = context.settings.maxListItems } = args;
  const history = await HistoryService.open(context);
  const { items, total } = await history.trash({ path: args.file_path ?? args.filter_path, offset, limit });
  const paging = { items: items.map(trashRecord), total, offset, maxItems: limit, line: describeTrash };
  const page = fitPage(paging, context.settings);
  return {
    text: [...page.lines, ...page.notice].join("\n") || "The trash holds nothing from here.",
    data: { status: page.lines.length > 0 ? "ok" : "empty", trash: page.records, ...page.fields },
  };
}

export function restoreTrash(args: BackupArgs, context: ToolContext): Promise<ToolResult> {
  const id = required(args, "sd_id");
  return context.change(async (plan) => {
    const isPart = await (await HistoryService.open(context)).restoreTrash(plan, { id, path: args.file_path });
    return { remarks: isPart ? [`This is a copy. The whole of ${id} is still in the trash.`] : [] };
  });
}
