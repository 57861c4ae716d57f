// Plain words for what the history records.
import type { ChangeSummary, Conflict } from "../../history/mod.ts";

const VERBS: Record<string, string> = {
  edit_file: "Edited",
  multi_edit: "Edited",
  write_file: "Wrote",
  apply_patch: "Patched",
  project_replace: "Replaced text in",
  move_file: "Moved",
  copy_file: "Copied",
  delete_file: "Deleted",
  create_directory: "Made the folder",
  minify_js: "Minified",
  bash: "Ran a script on",
  recovery: "Left after a failed change:",
  "archive extract": "Unpacked",
  "archive create": "Packed",
  "backup undo_last": "Undid a change to",
  "backup redo": "Redid a change to",
  "backup revert": "Reverted a change to",
  "backup restore": "Restored",
  "backup rollback": "Rolled back",
  "backup restore_trash": "Brought back",
};

const REFUSALS: Record<string, string> = {
  NOT_ALLOWED: "Outside the fence, or against a rule",
  SECRET_DENIED: "A secret",
  READONLY: "Read-only",
  APPROVAL_DENIED: "Not approved",
  APPROVAL_REQUIRED: "Needed approval",
  BUDGET_EXCEEDED: "Over the budget of changes",
  NOT_FOUND: "Not found",
};

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

export function titleOf(
  { operation, paths, fileCount }: Pick<ChangeSummary, "operation" | "paths" | "fileCount">,
): string {
  const files = fileCount === 1 ? paths[0] : fileCount === 0 ? "no file" : counted(fileCount, "file");
  return `${VERBS[operation] ?? "Changed"} ${files}`;
}

export function clientName(client: string | undefined): string {
  return client === "terminal"
    ? "A command in a terminal"
    : client === "review page"
    ? "This page"
    : client ?? "An agent";
}

export function refusalName(code: string): string {
  return REFUSALS[code] ?? "Failed";
}

export function conflictText({ kind, by }: Conflict): string {
  const who = by === "outside" ? "by a person or another program" : "by a later change";
  const texts: Record<Conflict["kind"], string> = {
    changed: `has been edited since, ${who}`,
    deleted: `has been deleted since, ${who}`,
    moved: `has been moved since, ${who}`,
    taken: `has been made again since, ${who}`,
    erased: "was deleted for good",
    purged: "is no longer in the trash",
  };
  return texts[kind];
}

/** The day is left out for today. */
export function timeOf(time: number | string): string {
  const date = new Date(time);
  const isToday = date.toDateString() === new Date().toDateString();
  return date.toLocaleString(undefined, {
    ...!isToday && { month: "short", day: "numeric" },
    hour: "numeric",
    minute: "2-digit",
  });
}

export function sizeOf(bytes: number): string {
  if (bytes < 1024) return counted(bytes, "byte");
  return bytes < 1024 ** 2 ? `${Math.round(bytes / 1024)} KB` : `${(bytes / 1024 ** 2).toFixed(1)} MB`;
}
