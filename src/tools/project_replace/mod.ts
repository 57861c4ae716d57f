import { CHANGE_FIELDS } from "../../toolkit/change_fields.ts";
import { defineTool } from "../../toolkit/tool.ts";
import { replaceInput } from "./input.ts";

export const projectReplace = defineTool({
  name: "project_replace",
  summary: "Replace text in every file under a folder, as one change. Try dry_run first: it lists the words hit.",
  details: "It walks as `search_files` does, skips binaries, and keeps each file's encoding and line ends. A dry run " +
    "gives `words`: each distinct whole word that would be hit, with its count. Files that a rule keeps from being " +
    "changed are named, and then the status is `partial`. No match at all is NO_MATCH.",
  input: replaceInput,
  returns: { ...CHANGE_FIELDS, replacements: "integer", files_changed: "integer", words: "object" },
  changes: "always",
  destructive: true,
  examples: [
    { purpose: "See what a rename would hit.", args: { path: ".", find: "total", replace: "sum", dry_run: true } },
    {
      purpose: "Rename it.",
      args: { path: "src", find: "total", replace: "sum", whole_word: true, file_types: ["ts"] },
    },
  ],
  run: (args, context) =>
    context.change(async (plan) => (await import("./replace.ts")).planReplace(args, plan, context)),
});
