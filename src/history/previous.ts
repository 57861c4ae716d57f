// One file as it was before its newest change.
import type { AllowedPath } from "../disk/allowed_path.ts";
import { ToolError } from "../base/errors.ts";
import { backupId } from "../journal/history.ts";
import type { Draft } from "./draft.ts";
import { Present, type Sources } from "./present.ts";
import { changesBytes, rewindAll } from "./rewind.ts";

export interface Previous {
  /** The id of the change. */
  change: string;
  /** Absent if the change made the file. */
  version?: Pick<Draft, "size" | "read">;
}

/** A file that was renamed is followed to its old name, unless it replaced another. Undefined if it has no history. */
export function previousVersion(file: AllowedPath, sources: Sources): Previous | undefined {
  const [change] = sources.history.newestFirst(file).take(1);
  if (!change) return undefined;
  const present = new Present([change], sources);
  const { span } = present;
  const original = span.original(file.real);
  const movedTo = original && span.pathOf(original);
  const entry = original && movedTo === undefined ? original : span.at(file.real);
  if (movedTo !== undefined && movedTo !== file.real && entry.events.length === 0) {
    throw lost(file, `it was moved to ${sources.policy.show(movedTo)}`);
  }
  if (span.pathOf(entry, 0) === undefined) return { change: backupId(change.id) };
  const draft = present.draft(entry);
  const overlap = rewindAll(draft, entry.events);
  const firstEdit = entry.events.find(changesBytes)?.step;
  if (overlap && (firstEdit?.op === "append" || firstEdit?.op === "truncate")) {
    const isIntact = firstEdit.op === "append" && present.draft(entry).holdsAt(firstEdit.length, firstEdit.tail);
    if (!isIntact) throw lost(file, "only its old length was recorded, and it has been rewritten since");
  }
  if (draft.exists) return { change: backupId(change.id), version: draft };
  if (span.pathOf(entry) !== undefined || present.view.kind(file)) return { change: backupId(change.id) };
  throw lost(file, span.namesInTrash(entry) ? "it is not in the trash" : "it was deleted permanently");
}

export function lost(file: AllowedPath, why: string): ToolError {
  return new ToolError("NOT_FOUND", `No earlier version of ${file.shown} is kept: ${why}.`, "See backup list.");
}
