// Lists, diffs and takes back changes, for the `backup` tool and for the commands. `HistoryService` is the entry point:
// its queries return plain data, and its reversals fill a `Plan`. journal/history.ts decides which changes it may see.
//
// A `Span` folds a run of changes into one entry for each file, following moves. `rewind` takes steps back out of an
// entry's bytes, by a three-way merge where needed. A diff prints the result. Undo, redo, revert, restore and rollback
// (go_back.ts) each only select the steps, and `TakeBack` plans their reversal: bytes, then places, then modes.
import type { HistoryService } from "./service.ts";

export type { Conflict } from "./conflicts.ts";
export type { FileDiff, Version } from "./diff.ts";
export type { Reversal } from "./go_back.ts";
export type { FilePatch, Patch } from "./patch.ts";
export type { ChangeDetails, Diff, DiffRequest, ListRequest } from "./service.ts";
export type { ChangeSummary, CheckpointSummary, Interruptions, Timeline } from "./timeline.ts";
export type { TrashItem } from "./trash.ts";

/** What the main thread may ask the core about the history. None of it changes anything. */
export const QUESTIONS = ["list", "interruptions", "describe", "diff", "patch", "trash", "checkpoint"] as const;

export type Questions = Pick<HistoryService, typeof QUESTIONS[number]>;
