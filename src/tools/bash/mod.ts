import * as z from "zod";
import { changeParameters, diffParameters } from "../../operations/parameters.ts";
import { changeOutput, renderChange } from "../../toolkit/report/change_report.ts";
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
    ...diffParameters,
  }),
  output: changeOutput.extend({ stdout: z.string(), stderr: z.string(), exit_code: z.int() }),
  changes: "sometimes",
  destructive: true,
  examples: [
    { purpose: "Count the lines of each source file.", args: { command: "wc -l *.ts", cwd: "src" } },
    { purpose: "Sort a log into a new file.", args: { command: "sort -u logs/app.log > logs/sorted.log" } },
  ],
  load: () => import("./run.ts"),
  run: (args, context, { runShell }) => runShell(args, context),
  render: ({ stdout, stderr, exit_code, textOnly: { remarks, change } }) =>
    [stdout, stderr && `stderr:\n${stderr}`, `exit_code: ${exit_code}`, ...remarks, change && renderChange(change)]
      .flatMap((part) => part ? [part.replace(/\n$/, "")] : [])
      .join("\n"),
});
