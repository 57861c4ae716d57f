// Changes that several tools offer. An operation adds steps to a `Plan`, and never touches the disk itself.
// Content goes into a file through `writeText` (all of it, or an append) or `editText` (a part), so a guard put there
// holds for every tool. The rest builds on those two: matching_files.ts for many files, batch/ for lists of operations.
export type { ChangeNotes, OperationContext } from "./context.ts";
