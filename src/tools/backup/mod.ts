import { CHANGE_FIELDS } from "../../toolkit/change_fields.ts";
import { defineTool } from "../../toolkit/tool.ts";
import { input, READING_ACTIONS } from "./input.ts";

export const backup = defineTool({
  name: "backup",
  summary:
    "History, undo and trash. undo_last steps back; revert takes back any one change; checkpoint and rollback bracket a refactor.",
  details: `
| Action | Does |
| --- | --- |
| \`list\`, \`info\`, \`compare\` | The history, newest first; what one change did; its files from before it to now |
| \`undo_last\`, \`redo\`, \`undo_chain\` | One change back, with all its files; one forward; the steps available |
| \`revert\` | Takes back just one change, or with \`name\` all since a checkpoint. Later changes and people's edits stay |
| \`restore\` | Puts a change's files back as they were before it. \`also_undone\` lists the later changes that go too |
| \`checkpoint\`, \`changes\`, \`rollback\` | Marks now; one diff of all since; undoes all of it as one change |
| \`list_trash\`, \`restore_trash\` | What was deleted; brings one entry back |
| \`purge_trash\`, \`cleanup\` | Remove old trash, or old history, for good |

Going back is itself a change, so nothing is lost by it. undo_last and revert reverse only their own lines, and are
CONFLICT where a later change or an outside edit overlaps them. For restore and rollback, any outside edit to their files
since then is CONFLICT. The error lists \`conflicts\`, and \`force\` goes ahead.`,
  input,
  returns: {
    ...CHANGE_FIELDS,
    changes: "object[]",
    trash: "object[]",
    diff: "string",
    undid: "string",
    redid: "string",
    reverted: "string[]",
    also_undone: "string[]",
    redo_count: "integer",
    count: "integer",
    name: "string",
    time: "string",
    operation: "string",
  },
  changes: "sometimes",
  onlyReads: ({ action }) => READING_ACTIONS.includes(action),
  destructive: true,
  examples: [
    { purpose: "See the last day's changes under src.", args: { filter_path: "src", newer_than_hours: 24 } },
    { purpose: "Mark the start of a refactor.", args: { action: "checkpoint", name: "before-rename" } },
    { purpose: "Take all of it back.", args: { action: "rollback", name: "before-rename" } },
  ],
  run: async (args, context) => (await import("./run.ts")).runBackup(args, context),
});
