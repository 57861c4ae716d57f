import type { AllowedPath } from "../../disk/allowed_path.ts";
import { ToolError } from "../../errors.ts";
import type { Change } from "../../journal/changes.ts";
import { overlap } from "../../journal/scope.ts";
import { backupId } from "../../journal/history.ts";
import { isAsHistoryLeftIt } from "../../journal/latest_state.ts";
import { Reversal } from "../../journal/reversal.ts";
import { changedPaths, type Step } from "../../journal/steps.ts";
import { isInside } from "../../policy/paths.ts";
import { namedList } from "../../text/named_list.ts";
import type { ChangeNotes, ToolContext, ToolResult } from "../tool.ts";
import { findCheckpoint } from "./checkpoints.ts";
import { type BackupArgs, required } from "./input.ts";
import { namedFile } from "./list.ts";

const NOTHING_LEFT = {
  undo: "backup list shows the history. A server undoes another's change only when given its file_path.",
  redo: "A new change ends redo. restore brings back the files of any change in backup list.",
};

export function step(kind: "undo" | "redo", args: BackupArgs, context: ToolContext): Promise<ToolResult> {
  return context.change(async (plan) => {
    if (args.backup_id !== undefined) {
      throw new ToolError(
        "VALIDATION",
        `${args.action} takes no backup_id.`,
        'To go back to before a change, use action: "restore".',
      );
    }
    const history = await context.journal.history();
    const file = await namedFile(args, context);
    const [next] = kind === "undo" ? history.undoable(file) : history.redoable(file);
    if (!next) throw new ToolError("NOT_FOUND", `There is nothing to ${kind}.`, NOTHING_LEFT[kind]);
    plan.reverses = { kind, change: next.change.id };
    const reversal = new Reversal(plan, history, { force: args.force, merge: true });
    await reversal.reverse(next.latest.steps);
    return notesOn(reversal, { [kind === "undo" ? "undid" : "redid"]: backupId(next.change.id) });
  });
}

export function restore(args: BackupArgs, context: ToolContext): Promise<ToolResult> {
  return context.change(async (plan) => {
    const history = await context.journal.history();
    const change = history.find(required(args, "backup_id"));
    const steps = stepsOn(change, await namedFile(args, context), context);
    const disk = context.journal.view(plan.job);
    const isAccountedFor = (path: AllowedPath): Promise<boolean> => isAsHistoryLeftIt(history.store, disk, path);
    const reversal = new Reversal(plan, history, { force: args.force, merge: false, isAccountedFor });
    // An append kept only a length. The bytes that it counts are in the next change that rewrote the file.
    const later = steps.some(({ op }) => op === "append") ? history.since(change.id).flatMap(({ steps }) => steps) : [];
    const rewrites = steps.filter(({ op }) => op === "append").flatMap(({ path }) =>
      later.find((other) => other.path === path && (other.op === "write" || other.op === "unlink")) ?? []
    );
    await reversal.reverse([...steps, ...rewrites]);
    return notesOn(reversal, {});
  });
}

export function rollback(args: BackupArgs, context: ToolContext): Promise<ToolResult> {
  return context.change(async (plan) => {
    if (args.file_path !== undefined) {
      throw new ToolError("VALIDATION", "rollback takes every file back.", 'For one file, use action: "restore".');
    }
    const history = await context.journal.history();
    const { name, after_change, broken } = findCheckpoint(args, history, context);
    if (broken || history.hasUnseenSince(after_change)) {
      throw new ToolError(
        "CONFLICT",
        `Some changes since "${name}" ${
          broken ? "have been pruned from the history" : "are beyond this server's roots or rules"
        }.`,
        "Go back one change at a time with undo_last or restore.",
      );
    }
    // An outside edit between two changes is in history already, as the later one's old content.
    const isAccountedFor = async (path: AllowedPath): Promise<boolean> =>
      plan.kind(path) === "file" && plan.list.holds(await plan.hash(path));
    const reversal = new Reversal(plan, history, { force: args.force, merge: false, whole: true, isAccountedFor });
    await reversal.reverse(history.since(after_change).flatMap(({ steps }) => steps));
    return notesOn(reversal, { name });
  });
}

/** A change's steps, or those of them that concern `file`. */
export function stepsOn(change: Change, file: AllowedPath | undefined, { policy: { machine } }: ToolContext): Step[] {
  if (!file) return change.steps;
  const steps = change.steps.filter((step) =>
    ["mkdir", "rmdir", "chmod"].includes(step.op)
      ? isInside(file.real, step.path, machine)
      : changedPaths(step).some((path) => overlap(path, file.real, machine))
  );
  if (steps.length > 0) return steps;
  throw new ToolError(
    "NOT_FOUND",
    `${backupId(change.id)} did not change ${file.shown}.`,
    "backup info lists its files.",
  );
}

function notesOn({ merged, forced, keptFolders }: Reversal, fields: Record<string, unknown>): ChangeNotes {
  return {
    fields: { ...fields, external_change: merged.length + forced.length > 0 || undefined },
    remarks: [
      ...namedList("Changed outside, so only the change's own lines were reversed", merged),
      ...namedList("Forced", forced),
      ...namedList("Folders kept, since they now hold other files", keptFolders),
    ],
  };
}
