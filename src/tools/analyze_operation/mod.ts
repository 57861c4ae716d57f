import { CHANGE_FIELDS } from "../../toolkit/change_fields.ts";
import { defineTool } from "../../toolkit/tool.ts";
import { input } from "./input.ts";

export const analyzeOperation = defineTool({
  name: "analyze_operation",
  summary: "Rehearse a write, edit or delete and rate its risk, or get advice on how to read a file.",
  details: "`write`, `edit` and `delete` are real dry runs, so they fail as the change would. `risk` is `high` for a " +
    "change that breaks a file's syntax, replaces most of a file or deletes 50 files; `medium` for any other " +
    "overwrite or delete; else `low`. `file` and `optimize` give a file's facts and the cheapest way to read it.",
  input,
  returns: {
    ...CHANGE_FIELDS,
    risk: "string",
    file_count: "integer",
    bytes_before: "integer",
    bytes_after: "integer",
    info: "object",
    advice: "string",
  },
  changes: "never",
  examples: [
    { purpose: "See what a delete would take.", args: { operation: "delete", path: "src" } },
    { purpose: "Ask how to read a log.", args: { operation: "optimize", path: "logs/app.log" } },
  ],
  async run(args, context) {
    const { advise, rehearse } = await import("./rehearse.ts");
    return await (args.operation === "file" || args.operation === "optimize" ? advise : rehearse)(args, context);
  },
});
