import { noRoots, requireWritableServer } from "../../policy/refusals.ts";
import type { ToolContext, ToolResult } from "../../toolkit/tool.ts";
import { checkpoint } from "./checkpoints.ts";
import { cleanup, purgeTrash } from "./discard.ts";
import { restore, revert, rollback, step } from "./go_back.ts";
import { type BackupArgs, READING_ACTIONS } from "./input.ts";
import { changesSince, compare, info } from "./inspect.ts";
import { listChanges, undoChain } from "./list.ts";
import { listTrash, restoreTrash } from "./trash.ts";

const ACTIONS: Record<BackupArgs["action"], (args: BackupArgs, context: ToolContext) => Promise<ToolResult>> = {
  list: listChanges,
  info,
  compare,
  undo_last: (args, context) => step("undo", args, context),
  redo: (args, context) => step("redo", args, context),
  undo_chain: undoChain,
  revert,
  restore,
  checkpoint,
  changes: changesSince,
  rollback,
  list_trash: listTrash,
  restore_trash: restoreTrash,
  purge_trash: purgeTrash,
  cleanup,
};

export function runBackup(args: BackupArgs, context: ToolContext): Promise<ToolResult> {
  if (!READING_ACTIONS.includes(args.action)) requireWritableServer(context.settings);
  if (context.policy.roots.length === 0) throw noRoots();
  return ACTIONS[args.action](args, context);
}
