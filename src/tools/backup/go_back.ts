import { ToolError } from "../../errors.ts";
import { backupId } from "../../journal/history.ts";
import { Reversal } from "../../journal/reversal.ts";
import type { ChangeNotes, ToolContext, ToolResult } from "../tool.ts";
import type { BackupArgs } from "./input.ts";
import { namedFile } from "./list.ts";

const NAMED_AT_MOST = 10;

export function undoLast(args: BackupArgs, context: ToolContext): Promise<ToolResult> {
  return context.change(async (plan) => {
    const history = await context.journal.history();
    const [next] = history.undoable(await namedFile(args, context));
    if (!next) {
      const hint = "backup list shows the history. A server undoes another's change only when given its file_path.";
      throw new ToolError("NOT_FOUND", "There is nothing to undo.", hint);
    }
    plan.reverses = { kind: "undo", change: next.change.id };
    const reversal = new Reversal(plan, history, { force: args.force, merge: true });
    await reversal.reverse(next.latest.steps);
    return notesOn(reversal, { undid: backupId(next.change.id) });
  });
}

function notesOn({ merged, forced, keptFolders }: Reversal, fields: Record<string, unknown>): ChangeNotes {
  const remark = (lead: string, items: string[]): string[] => {
    const more = items.length > NAMED_AT_MOST ? ` and ${items.length - NAMED_AT_MOST} more` : "";
    return items.length === 0 ? [] : [`${lead}: ${items.slice(0, NAMED_AT_MOST).join(", ")}${more}.`];
  };
  return {
    fields: { ...fields, external_change: merged.length + forced.length > 0 || undefined },
    remarks: [
      ...remark("Changed outside, so only the change's own lines were reversed", merged),
      ...remark("Forced", forced),
      ...remark("Folders kept, since they now hold other files", keptFolders),
    ],
  };
}
