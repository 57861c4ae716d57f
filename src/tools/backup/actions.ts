import { renderChange } from "../../toolkit/report/change_report.ts";
import type { ToolContext } from "../../toolkit/tool.ts";
import { checkpoint, renderCheckpoint } from "./checkpoints.ts";
import { cleanup, purgeTrash, renderDiscard } from "./discard.ts";
import { restore, restoreTrash, revert, rollback, undoOrRedo } from "./go_back.ts";
import { changesSince, compare, info, renderDiff } from "./inspect.ts";
import { listChanges, listTrash, renderList, undoChain } from "./list.ts";
import type { BackupArgs, BackupResult } from "./mod.ts";

interface Action {
  run(args: BackupArgs, context: ToolContext): Promise<BackupResult>;
  /** Gets what this action's `run` returned. */
  render(result: BackupResult, args: BackupArgs): string;
}

export const ACTIONS: Record<BackupArgs["action"], Action> = {
  list: { run: listChanges, render: renderList("No changes are recorded here.") },
  undo_chain: { run: undoChain, render: renderList("There is nothing to undo.") },
  list_trash: { run: listTrash, render: renderList("The trash holds nothing from here.") },
  info: { run: info, render: renderDiff },
  compare: { run: compare, render: renderDiff },
  changes: { run: changesSince, render: renderDiff },
  checkpoint: { run: checkpoint, render: renderCheckpoint },
  undo_last: { run: undoOrRedo, render: renderChange },
  redo: { run: undoOrRedo, render: renderChange },
  revert: { run: revert, render: renderChange },
  restore: { run: restore, render: renderChange },
  rollback: { run: rollback, render: renderChange },
  restore_trash: { run: restoreTrash, render: renderChange },
  purge_trash: { run: purgeTrash, render: renderDiscard },
  cleanup: { run: cleanup, render: renderDiscard },
};
