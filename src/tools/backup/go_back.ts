// The actions that take changes back.
import { ToolError } from "../../base/errors.ts";
import { andMore, namedList } from "../../base/wording.ts";
import { describeConflict } from "../../history/conflicts.ts";
import type { Reversal } from "../../history/mod.ts";
import { HistoryService } from "../../history/service.ts";
import type { ChangeNotes } from "../../operations/context.ts";
import type { ToolContext } from "../../toolkit/tool.ts";
import type { BackupArgs, BackupResult } from "./mod.ts";
import { required } from "./required.ts";

const IDS_LISTED = 200;

/** What these actions add to the result of a change. */
export interface WayBackFields {
  undid?: string;
  redid?: string;
  reverted?: string[];
  name?: string;
  also_undone?: string[];
  external_change?: true;
}

export function undoOrRedo(args: BackupArgs, context: ToolContext): Promise<BackupResult> {
  if (args.backup_id !== undefined) {
    const hint = 'action: "revert" takes back one change, and "restore" goes back to before it.';
    throw new ToolError("VALIDATION", `${args.action} takes no backup_id.`, hint);
  }
  return context.change(async (plan) => {
    const history = await HistoryService.open(context);
    const kind = args.action === "redo" ? "redo" : "undo";
    const way = await history[kind](plan, { path: args.file_path, force: args.force });
    return notesOn(way, kind === "undo" ? { undid: way.changes[0] } : { redid: way.changes[0] });
  });
}

export function revert(args: BackupArgs, context: ToolContext): Promise<BackupResult> {
  const { name, file_path: path, force } = args;
  const ids = args.backup_id?.split(/[\s,]+/).filter(Boolean) ?? [];
  if (ids.length === 0 && name === undefined) {
    const hint = "Copy a backup_id from backup list, or give a checkpoint's name for every change since.";
    throw new ToolError("VALIDATION", "revert needs backup_id or name.", hint);
  }
  return context.change(async (plan) => {
    const way = await (await HistoryService.open(context)).revert(plan, { ids, checkpoint: name, path, force });
    return notesOn(way, name === undefined ? { reverted: way.changes } : { name });
  });
}

export function restore(args: BackupArgs, context: ToolContext): Promise<BackupResult> {
  const request = { id: required(args, "backup_id"), path: args.file_path, force: args.force };
  return context.change(async (plan) => {
    const way = await (await HistoryService.open(context)).restore(plan, request);
    return notesOn(way, {}, `To take back only ${request.id}, use revert instead.`);
  });
}

export function rollback(args: BackupArgs, context: ToolContext): Promise<BackupResult> {
  if (args.file_path !== undefined) {
    throw new ToolError("VALIDATION", "rollback takes every file back.", 'For one file, use action: "revert".');
  }
  return context.change(async (plan) => {
    const history = await HistoryService.open(context);
    const { name } = history.checkpoint(args);
    const way = await history.rollback(plan, { checkpoint: name, force: args.force });
    return notesOn(way, { name }, "To take back only one of these changes, use revert instead.");
  });
}

export function restoreTrash(args: BackupArgs, context: ToolContext): Promise<BackupResult> {
  const id = required(args, "sd_id");
  return context.change(async (plan) => {
    const isPart = await (await HistoryService.open(context)).restoreTrash(plan, { id, path: args.file_path });
    return { remarks: isPart ? [`This is a copy. The whole of ${id} is still in the trash.`] : [] };
  });
}

function notesOn(way: Reversal, fields: WayBackFields, advice?: string): ChangeNotes {
  const { alsoUndone, merged, forced, keptFolders } = way;
  const also_undone = alsoUndone.length > 0 ? alsoUndone.slice(0, IDS_LISTED) : undefined;
  const isOutside = (!fields.reverted && merged.length > 0) || forced.some(({ by }) => by === "outside");
  return {
    fields: { ...fields, also_undone, external_change: isOutside || undefined },
    remarks: [
      ...also_undone ? [`This also takes back ${andMore(also_undone.slice(0, 10), alsoUndone.length)}.`] : [],
      ...also_undone && advice ? [advice] : [],
      ...namedList("Changed since, so only the change's own lines were reversed", merged),
      ...namedList("Forced, although", forced.map(describeConflict)),
      ...namedList("Folders kept, since they now hold other files", keptFolders),
    ],
  };
}
