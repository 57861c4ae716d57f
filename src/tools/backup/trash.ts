import { stat } from "../../disk/reading.ts";
import { ToolError } from "../../errors.ts";
import type { History } from "../../journal/history.ts";
import type { TrashEntry } from "../../journal/trash.ts";
import { isInside } from "../../policy/paths.ts";
import { fitPage } from "../page.ts";
import { timestamp } from "../reading/wording.ts";
import type { ToolContext, ToolResult } from "../tool.ts";
import { type BackupArgs, required } from "./input.ts";
import { namedFile } from "./list.ts";

export interface TrashRecord {
  sd_id: string;
  path: string;
  type?: string;
  size?: number;
  time: string;
}

export async function listTrash(args: BackupArgs, context: ToolContext): Promise<ToolResult> {
  const history = await context.journal.history();
  const all = await trashUnder(history.trash(), args, context);
  const { offset = 0, limit: maxItems } = args;
  const items = all.slice(offset).values().map((entry) => trashRecord(entry, history, context));
  const page = fitPage({ items, total: all.length, offset, maxItems, line: describeTrash }, context.settings);
  return {
    text: [...page.lines, ...page.notice].join("\n") || "The trash holds nothing from here.",
    data: { status: page.lines.length > 0 ? "ok" : "empty", trash: page.records, ...page.fields },
  };
}

export function restoreTrash(args: BackupArgs, context: ToolContext): Promise<ToolResult> {
  return context.change(async (plan) => {
    const { id, path } = findTrash(await context.journal.history(), required(args, "sd_id"));
    const home = await plan.resolve(path, "create");
    if (plan.kind(home)) {
      throw new ToolError("EXISTS", `${home.shown} exists again.`, "Move it away or delete it first.");
    }
    await plan.untrash(id, home);
  });
}

export function findTrash(history: History, id: string): TrashEntry {
  const entry = history.trash().find((candidate) => candidate.id === id);
  if (entry) return entry;
  throw new ToolError(
    "NOT_FOUND",
    `The trash has no entry ${id.slice(0, 40)}.`,
    "Copy an sd_id from backup list_trash.",
  );
}

/** The entries that came from `file_path` or from below it. */
export async function trashUnder(entries: TrashEntry[], args: BackupArgs, context: ToolContext): Promise<TrashEntry[]> {
  const folder = await namedFile({ ...args, file_path: args.file_path ?? args.filter_path }, context);
  return entries.filter(({ path }) => !folder || isInside(folder.real, path, context.policy.machine));
}

export function trashRecord({ id, path, time }: TrashEntry, history: History, { policy }: ToolContext): TrashRecord {
  const facts = stat(history.store.trash.location(id));
  const size = facts?.kind === "file" ? facts.size : undefined;
  return { sd_id: id, path: policy.show(path), type: facts?.kind, size, time: timestamp(time) };
}

export function describeTrash({ sd_id, path, type, size, time }: TrashRecord): string {
  return `${sd_id} ${time} ${path}${type === "dir" ? "/" : ""}${size === undefined ? "" : ` (${size} bytes)`}`;
}
