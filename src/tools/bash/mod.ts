import * as z from "zod";
import { changeParameters } from "../../operations/parameters.ts";
import { CHANGE_FIELDS } from "../../toolkit/change_fields.ts";
import { defineTool } from "../../toolkit/tool.ts";

export const bash = defineTool({
  name: "bash",
  summary: "Run a script in a built-in shell with grep, sed, awk, find, jq and the like. No programs, no network. " +
    "Its changes are one step of undo, and are kept only if it exits 0.",
  details: "Listed only with `--shell`. The script sees its own changes, and `rm` sends to the trash. It reaches " +
    "only the roots, under the same rules as every tool, so there is no `/tmp`. A change that is refused stops the " +
    "script, and so do 10 seconds. No variable or folder carries over to the next call.",
  input: z.object({
    command: z.string().meta({ help: "The script." }),
    cwd: z.string().default(".").meta({ help: "The folder to start in." }),
    ...changeParameters,
  }),
  returns: { ...CHANGE_FIELDS, stdout: "string", stderr: "string", exit_code: "integer" },
  changes: "sometimes",
  destructive: true,
  examples: [
    { purpose: "Count the lines of each source file.", args: { command: "wc -l *.ts", cwd: "src" } },
    { purpose: "Sort a log into a new file.", args: { command: "sort -u logs/app.log > logs/sorted.log" } },
  ],
  run: async (args, context) => (await import("./run.ts")).runShell(args, context),
});
