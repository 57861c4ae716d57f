import { type NextStep, ToolError } from "../base/errors.ts";
import { backupId } from "../journal/history.ts";
import type { Change } from "../journal/store/changes.ts";

const NAMED_AT_MOST = 5;
const LISTED_AT_MOST = 100;

export type ConflictKind = "changed" | "deleted" | "moved" | "taken" | "erased" | "purged";

/** Why one file cannot be taken back without costing something else. */
export interface Conflict {
  path: string;
  kind: ConflictKind;
  /** The id of the change that did it, or "outside". */
  by: string;
}

export function conflictOf(path: string, kind: ConflictKind, by?: Change): Conflict {
  return { path, kind, by: by ? backupId(by.id) : "outside" };
}

/** Whether what is to come back no longer exists anywhere. */
export function isLoss({ kind }: Conflict): boolean {
  return kind === "erased" || kind === "purged";
}

export function describeConflict({ path, kind, by }: Conflict): string {
  const who = by === "outside" ? "outside" : `by the later change ${by}`;
  const what: Record<ConflictKind, string> = {
    changed: `was changed ${who}`,
    deleted: `was deleted ${who}`,
    moved: `was moved ${who}`,
    taken: `has been made again ${who}`,
    erased: "was deleted permanently",
    purged: "is no longer in the trash",
  };
  return `${path} ${what[kind]}`;
}

export function conflictError(conflicts: Conflict[], hint: string, next: NextStep[]): ToolError {
  const named = conflicts.slice(0, NAMED_AT_MOST).map((conflict) => `${describeConflict(conflict)}.`);
  const more = conflicts.length > named.length ? [`${conflicts.length - named.length} more files conflict.`] : [];
  const details = { conflicts: conflicts.slice(0, LISTED_AT_MOST), next };
  return new ToolError("CONFLICT", [...named, ...more].join(" "), hint, details);
}
