// The service's values as result fields, for the tool and for the commands' --json.
import { andMore, timestamp } from "../../base/wording.ts";
import type { ChangeSummary, TrashItem } from "../../history/mod.ts";

export interface ChangeRecord {
  backup_id: string;
  time: string;
  operation: string;
  client?: string;
  paths: string[];
  file_count: number;
  lines_added?: number;
  lines_removed?: number;
  /** For an undo or a redo: the change that it is about. */
  target?: string;
  undone?: true;
  taken_back_by?: string;
  /** The checkpoints marked just after it. */
  checkpoints?: string[];
}

export function changeRecord(change: ChangeSummary): ChangeRecord {
  const { id, time, operation, client, paths, fileCount, target, takenBackBy, checkpoints = [] } = change;
  return {
    backup_id: id,
    time: timestamp(time),
    operation,
    client,
    paths,
    file_count: fileCount,
    lines_added: change.linesAdded,
    lines_removed: change.linesRemoved,
    target,
    undone: takenBackBy && !target ? true : undefined,
    taken_back_by: takenBackBy,
    checkpoints: checkpoints.length > 0 ? checkpoints.map(({ name }) => name) : undefined,
  };
}

export function describeChange(record: ChangeRecord): string {
  const { backup_id, time, operation, paths, file_count, target, taken_back_by, checkpoints } = record;
  return [
    `${backup_id} ${time} ${operation}${target ? ` of ${target}` : ""}: ${andMore(paths, file_count)}`,
    taken_back_by && `(undone by ${taken_back_by})`,
    checkpoints && `(then checkpoint ${checkpoints.join(", ")})`,
  ].filter(Boolean).join(" ");
}

export interface TrashRecord {
  sd_id: string;
  path: string;
  type?: string;
  size?: number;
  time: string;
}

export function trashRecord({ id, path, kind, size, time }: TrashItem): TrashRecord {
  return { sd_id: id, path, type: kind, size, time: timestamp(time) };
}

export function describeTrash({ sd_id, path, type, size, time }: TrashRecord): string {
  return `${sd_id} ${time} ${path}${type === "dir" ? "/" : ""}${size === undefined ? "" : ` (${size} bytes)`}`;
}

/** One line for each change or trash entry of a result. */
export function recordLines(
  { changes = [], trash = [] }: { changes?: ChangeRecord[]; trash?: TrashRecord[] },
): string[] {
  return [...changes.map(describeChange), ...trash.map(describeTrash)];
}
