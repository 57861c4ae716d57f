import type { AllowedPath } from "../../disk/allowed_path.ts";
import type { Change } from "../../journal/changes.ts";
import { backupId } from "../../journal/history.ts";
import { changedPaths } from "../../journal/steps.ts";
import { isInside } from "../../policy/paths.ts";
import type { Policy } from "../../policy/policy.ts";
import { andMore } from "../../text/named_list.ts";
import { fitPage } from "../page.ts";
import { timestamp } from "../reading/wording.ts";
import { recordOf } from "../report/file_record.ts";
import { worthShowing } from "../report/step_views.ts";
import type { ToolContext, ToolResult } from "../tool.ts";
import type { BackupArgs } from "./input.ts";

const DEFAULT_LIMIT = 20;
const PATHS_SHOWN = 3;
const HOUR = 60 * 60 * 1000;

export interface ChangeSummary {
  backup_id: string;
  time: string;
  operation: string;
  paths: string[];
  file_count: number;
  /** For an undo or a redo: the change that it is about. */
  target?: string;
  undone?: true;
}

/** The `file_path` argument. It names a link itself only where history knows nothing of the link's target. */
export async function namedFile(
  { file_path }: BackupArgs,
  { policy, journal }: ToolContext,
): Promise<AllowedPath | undefined> {
  if (file_path === undefined) return undefined;
  const itself = await policy.resolve(file_path, "read", { follow: false });
  const isKnown = !(await journal.history()).newestFirst(itself).next().done;
  return isKnown ? itself : await policy.resolve(file_path, "read");
}

export async function listChanges(args: BackupArgs, context: ToolContext): Promise<ToolResult> {
  const { policy, journal, job } = context;
  const history = await journal.history();
  const matches = await filterOf(args, policy);
  const since = Date.now() - (args.newer_than_hours ?? Infinity) * HOUR;
  const isUndone = new Map<number, boolean>();
  const found: ChangeSummary[] = [];
  for (const change of history.newestFirst(await namedFile(args, context))) {
    if (change.time < since) break;
    if (change.target !== null && !isUndone.has(change.target)) isUndone.set(change.target, change.kind === "undo");
    if (matches(change)) found.push({ ...summarize(change, policy), undone: isUndone.get(change.id) || undefined });
    await job.breathe();
  }
  return pageOfChanges(found, args, context, "No changes are recorded here.");
}

function pageOfChanges(
  all: ChangeSummary[],
  args: BackupArgs,
  { settings }: ToolContext,
  ifEmpty: string,
): ToolResult {
  const { offset = 0, limit = DEFAULT_LIMIT } = args;
  const page = fitPage(
    { items: all.slice(offset), total: all.length, offset, maxItems: limit, line: describeChange },
    settings,
  );
  return {
    text: [...page.lines, ...page.notice].join("\n") || ifEmpty,
    data: { status: page.lines.length > 0 ? "ok" : "empty", changes: page.records, ...page.fields },
  };
}

export function summarize({ id, time, operation, target, steps }: Change, policy: Policy): ChangeSummary {
  const paths = [...new Set(worthShowing(steps, policy).map((step) => recordOf(step, policy).path))];
  return {
    backup_id: backupId(id),
    time: timestamp(time),
    operation,
    paths: paths.slice(0, PATHS_SHOWN),
    file_count: paths.length,
    target: target === null ? undefined : backupId(target),
  };
}

export function describeChange(
  { backup_id, time, operation, paths, file_count, target, undone }: ChangeSummary,
): string {
  return `${backup_id} ${time} ${operation}${target ? ` of ${target}` : ""}: ${andMore(paths, file_count)}${
    undone ? " (undone)" : ""
  }`;
}

async function filterOf(
  { filter_path, filter_operation = "" }: BackupArgs,
  policy: Policy,
): Promise<(change: Change) => boolean> {
  const folder = filter_path && await policy.resolve(filter_path, "list").catch(() => undefined);
  const fits = (path: string): boolean =>
    policy.show(path).includes(filter_path!) || (!!folder && isInside(folder.real, path, policy.machine));
  return ({ operation, steps }) =>
    operation.includes(filter_operation) && (!filter_path || steps.flatMap(changedPaths).some(fits));
}

export async function undoChain(args: BackupArgs, context: ToolContext): Promise<ToolResult> {
  const history = await context.journal.history();
  const file = await namedFile(args, context);
  const steps = history.undoable(file).map(({ change }) => summarize(change, context.policy)).toArray();
  const { text, data } = pageOfChanges(steps, args, context, "There is nothing to undo.");
  const redo_count = history.redoable(file).length;
  return { text: redo_count > 0 ? `${text}\n${redo_count} more can be redone.` : text, data: { ...data, redo_count } };
}
