// What the page and its server say to each other, as JSON.
import type { ChangeDetails, Conflict, Interruptions, Timeline, TrashItem } from "../history/mod.ts";
import type { AuditEntry } from "../host/audit/read.ts";
import type { DiffView } from "../toolkit/report/diff_view.ts";
import type { FileRecord } from "../toolkit/report/file_record.ts";

/** What the page may ask, by the name of its route. */
export interface Queries {
  about: { request: object; answer: { roots: string[]; hasAuditLog: boolean; isReadOnly: boolean } };
  timeline: {
    request: { path?: string; client?: string; tool?: string; offset?: number; limit: number };
    answer: Timeline & Interruptions;
  };
  change: { request: { id: string }; answer: ChangeDetails };
  diff: { request: { change?: string; from?: string; path?: string }; answer: DiffView };
  trash: { request: { limit: number }; answer: { items: TrashItem[]; total: number } };
  activity: { request: { limit: number; refused: boolean }; answer: AuditEntry[] };
  act: { request: Action & { dry_run: boolean; force: boolean }; answer: ActionResult };
}

/** The arguments of the `backup` tool for one way back. */
export type Action =
  | { action: "revert"; backup_id: string; file_path?: string }
  | { action: "rollback"; name: string }
  | { action: "restore_trash"; sd_id: string };

export interface ActionResult {
  /** Absent for a dry run, and when there was nothing to do. */
  id?: string;
  files: FileRecord[];
  /** How many more files there are. */
  more: number;
}

/** The body of a reply with an error status. */
export interface Failure {
  code: string;
  message: string;
  conflicts?: Conflict[];
}
