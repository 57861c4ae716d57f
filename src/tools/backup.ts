import { undoLast } from "./backup/go_back.ts";
import { input } from "./backup/input.ts";
import { listChanges } from "./backup/list.ts";
import { CHANGE_FIELDS } from "./parameters.ts";
import { defineTool } from "./tool.ts";

const ACTIONS = { list: listChanges, undo_last: undoLast };

export const backup = defineTool({
  name: "backup",
  summary: "History and undo. Every change is recorded; undo_last steps back one change per call.",
  input,
  returns: { ...CHANGE_FIELDS, changes: "object[]", undid: "string" },
  changes: "sometimes",
  destructive: true,
  examples: [{ purpose: "See the last day's changes under src.", args: { filter_path: "src", newer_than_hours: 24 } }],
  run: (args, context) => ACTIONS[args.action](args, context),
});
