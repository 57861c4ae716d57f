import * as z from "zod";
import { noRoots, requireWritableServer } from "../../policy/refusals.ts";
import { diffParameters } from "../../operations/parameters.ts";
import type { Output } from "../../toolkit/output.ts";
import { changeOutput } from "../../toolkit/report/change_report.ts";
import { defineTool } from "../../toolkit/tool.ts";
import type { ChangeRecord, TrashRecord } from "./records.ts";

const input = z.object({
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
  ...diffParameters,
});

const output = changeOutput.extend({
  changes: z.array(z.custom<ChangeRecord>()),
  trash: z.array(z.custom<TrashRecord>()),
  diff: z.string(),
  undid: z.string(),
  redid: z.string(),
  reverted: z.array(z.string()),
  also_undone: z.array(z.string()),
  redo_count: z.int(),
  count: z.int(),
  name: z.string(),
  time: z.string(),
  operation: z.string(),
}).partial();

export type BackupArgs = z.output<typeof input>;
export type BackupResult = Output<typeof output>;

const READING_ACTIONS = ["list", "info", "compare", "undo_chain", "changes", "list_trash"];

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
  output,
  changes: "sometimes",
  onlyReads: ({ action }) => READING_ACTIONS.includes(action),
  destructive: true,
  examples: [
    { purpose: "See the last day's changes under src.", args: { filter_path: "src", newer_than_hours: 24 } },
    { purpose: "Mark the start of a refactor.", args: { action: "checkpoint", name: "before-rename" } },
    { purpose: "Take all of it back.", args: { action: "rollback", name: "before-rename" } },
  ],
  load: () => import("./actions.ts"),
  run(args, context, { ACTIONS }) {
    if (!READING_ACTIONS.includes(args.action)) requireWritableServer(context.settings);
    if (context.policy.roots.length === 0) throw noRoots();
    return ACTIONS[args.action].run(args, context);
  },
  render: (result, args, { ACTIONS }) => ACTIONS[args.action].render(result, args),
});
