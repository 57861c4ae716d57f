import * as z from "zod";
import type { Info } from "../../operations/file_info.ts";
import { diffParameters } from "../../operations/parameters.ts";
import { changeOutput, renderChange } from "../../toolkit/report/change_report.ts";
import { defineTool } from "../../toolkit/tool.ts";

const input = z.object({
  operation: z.enum(["file", "write", "edit", "delete", "optimize"]),
  path: z.string(),
  content: z.string().optional().meta({ help: "For write." }),
  old_text: z.string().optional().meta({ help: "For edit." }),
  new_text: z.string().optional().meta({ help: "For edit." }),
  ...diffParameters,
});

export type AnalyzeOperationArgs = z.output<typeof input>;

export const analyzeOperation = defineTool({
  name: "analyze_operation",
  summary: "Rehearse a write, edit or delete and rate its risk, or get advice on how to read a file.",
  details: "`write`, `edit` and `delete` are real dry runs, so they fail as the change would. `risk` is `high` for a " +
    "change that breaks a file's syntax, replaces most of a file or deletes 50 files; `medium` for any other " +
    "overwrite or delete; else `low`. `file` and `optimize` give a file's facts and the cheapest way to read it.",
  input,
  output: changeOutput.extend({
    risk: z.string().optional(),
    file_count: z.int().optional(),
    bytes_before: z.int().optional(),
    bytes_after: z.int().optional(),
    info: z.custom<Info>().optional(),
    advice: z.string().optional(),
  }),
  changes: "never",
  examples: [
    { purpose: "See what a delete would take.", args: { operation: "delete", path: "src" } },
    { purpose: "Ask how to read a log.", args: { operation: "optimize", path: "logs/app.log" } },
  ],
  load: () => import("./rehearse.ts"),
  run: async (args, context, { advise, rehearse }) =>
    await (args.operation === "file" || args.operation === "optimize" ? advise : rehearse)(args, context),
  render: (result) => {
    if ("risk" in result) return `risk: ${result.risk}\n${renderChange(result)}`;
    const facts = Object.entries(result.info).filter(([, value]) => value !== undefined);
    return `${result.advice}\n${facts.map(([name, value]) => `${name}: ${value}`).join("; ")}`;
  },
});
