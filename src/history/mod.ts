// The history service: one typed way to list, diff and take back changes, for the `backup` tool and for the commands.
//
// service.ts     The door. Questions return plain data, and ways back fill a `Plan`.
// timeline.ts    The list of changes, a page at a time.
// span.ts        Folds a run of changes into one entry for each file, following moves. All below start from it.
// present.ts     Finds an entry's bytes today, in the roots or the trash.
// rewind.ts      Takes steps out of a file's bytes, held in a draft (draft.ts), by a three-way merge where needed.
// diff.ts        Each file before and after a span. patch.ts writes that as git does.
// previous.ts    One file before its newest change.
// go_back.ts     Undo, redo, revert, restore and rollback. Each only selects the events to take back.
// take_back.ts   Plans the bytes for a selection, wanted_place.ts and arrange.ts the places, modes.ts the modes.
// conflicts.ts   What stands in the way, as data and in words.
// trash.ts       Lists and restores the trash.
//
// journal/history.ts, below this folder, decides which changes a server may see.
import type { HistoryService } from "./service.ts";

export type { Conflict } from "./conflicts.ts";
export type { FileDiff, Version } from "./diff.ts";
export type { WayBack } from "./go_back.ts";
export type { FilePatch, Patch } from "./patch.ts";
export type { ChangeDetails, Diff, DiffRequest, ListRequest } from "./service.ts";
export type { ChangeSummary, CheckpointSummary, Interruptions, Timeline } from "./timeline.ts";
export type { TrashItem } from "./trash.ts";

/** What the main thread may ask the core about the history. None of it changes anything. */
export const QUESTIONS = ["list", "interruptions", "describe", "diff", "patch", "trash", "checkpoint"] as const;

export type Questions = Pick<HistoryService, typeof QUESTIONS[number]>;
