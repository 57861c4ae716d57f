import * as z from "zod";
import { EDIT_LIST, editParameters } from "../operations/edit_input.ts";
import { changeOutput, renderChange } from "../toolkit/report/change_report.ts";
import { runEdit } from "../toolkit/run_edit.ts";
import { defineTool } from "../toolkit/tool.ts";

export const multiEdit = defineTool({
  name: "multi_edit",
  summary: "Make several replacements in one file, all or none.",
  details: "Each `old_text` is matched as in `edit_file`. It must be in the original once, unless that edit has " +
    "`replace_all`, and no two may overlap. One that is not in the original may match what earlier edits made. " +
    "An error lists each edit's index, from 0, and its outcome.",
  input: z.object({ path: z.string(), edits: EDIT_LIST.meta({ help: "The replacements." }), ...editParameters }),
  output: changeOutput.extend({ replacements: z.int().optional(), match_method: z.string().optional() }),
  changes: "always",
  destructive: true,
  examples: [{
    purpose: "Change two values",
    args: {
      path: "package.json",
      edits: [{ old_text: '"shop"', new_text: '"store"' }, { old_text: "1.0.0", new_text: "1.1.0" }],
    },
  }],
  run: runEdit,
  render: renderChange,
});
