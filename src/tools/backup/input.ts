import * as z from "zod";
import { ToolError } from "../../base/errors.ts";

export const input = z.object({
  action: z.enum([
    "list",
    "info",
    "compare",
    "undo_last",
    "redo",
    "undo_chain",
    "revert",
    "restore",
    "checkpoint",
    "changes",
    "rollback",
    "list_trash",
    "restore_trash",
    "purge_trash",
    "cleanup",
  ]).default("list"),
  backup_id: z.string().optional().meta({
    help: "The change, for info, compare, revert and restore. revert takes several, with commas.",
  }),
  file_path: z.string().optional().meta({
    help: "Only this file or folder, or the changes to it. For restore_trash, one part of a deleted folder.",
  }),
  name: z.string().min(1).max(200).optional().meta({
    help: "The checkpoint. Default: the newest, or `checkpoint` for a new one. revert has no default.",
  }),
  sd_id: z.string().optional().meta({ help: "The trash entry, for restore_trash and purge_trash." }),
  force: z.boolean().default(false).meta({
    help: "Go ahead over a conflict. The version that it replaces goes into history or the trash.",
  }),
  limit: z.int().min(1).optional().meta({ help: "Entries in a list. Default: 20." }),
  offset: z.int().min(0).optional().meta({ help: "Entries to skip, from `continuation`." }),
  filter_path: z.string().optional().meta({ help: "list: only paths that hold this text, or lie under this path." }),
  filter_operation: z.string().optional().meta({ help: "list: only operations whose name holds this text." }),
  newer_than_hours: z.number().positive().optional().meta({ help: "list: only recent changes." }),
  older_than_days: z.number().min(0).optional().meta({ help: "For purge_trash and cleanup. Default: 7." }),
  dry_run: z.boolean().optional().meta({
    help: "Show what would change, and change nothing. It is true by default for purge_trash and cleanup.",
  }),
});

export type BackupArgs = z.output<typeof input>;

export function required(args: BackupArgs, name: "backup_id" | "sd_id"): string {
  const value = args[name];
  if (value !== undefined) return value;
  const source = name === "sd_id" ? "list_trash" : "list";
  throw new ToolError("VALIDATION", `${args.action} needs ${name}.`, `Copy one from backup with action: "${source}".`);
}

/** The actions that can change nothing. */
export const READING_ACTIONS: readonly string[] = ["list", "info", "compare", "undo_chain", "changes", "list_trash"];
