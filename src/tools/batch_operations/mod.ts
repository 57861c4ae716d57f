import * as z from "zod";
import { ToolError } from "../../base/errors.ts";
import { batchInput } from "../../operations/batch/input.ts";
import { changeOutput, renderChange } from "../../toolkit/report/change_report.ts";
import { defineTool } from "../../toolkit/tool.ts";

export const batchOperations = defineTool({
  name: "batch_operations",
  summary: "Many operations as one change: a request (a list), a pipeline (steps that feed each other) or a rename.",
  details: `
Send one of the three. Each item sees what the earlier ones did, and one undo takes all of it back.

**request.** \`write\` takes \`path\` and \`content\`. \`edit\` (one match, unless \`replace_all\`) and \`search_and_replace\` (all) take \`path\`,
\`old_text\` and \`new_text\`. \`move\` and \`copy\` take \`source\`, \`destination\` and \`overwrite\`. \`delete\` and
\`create_dir\` take \`path\`. \`extract\` moves a \`symbol\`, or \`start_line\` to \`end_line\`, from \`source\` to a new
\`destination\`, or to the end of one with \`append\`. \`atomic: false\` skips what fails, and the status is \`partial\`.
\`operations\` may also be sent without the \`request\` around it.

**pipeline.** A step's files come from \`input_from\`, \`input_from_all\`, \`params.files\` or \`params.path\`. In \`params\`,
\`{{id.count}}\`, \`{{id.files_count}}\`, \`{{id.files}}\` and \`{{id.edits}}\` stand for an earlier step's results. A
\`condition\` tests the step \`step_ref\`, against \`value\` for counts, or a \`path\`.

| Action | \`params\` | Passes on |
| --- | --- | --- |
| \`search\`, \`count_occurrences\` | \`pattern\` (a regex unless \`literal\`), \`file_types\`, \`exclude\` | The files that match |
| \`read_ranges\` | \`start_line\`, \`end_line\` | Its files |
| \`edit\` | \`old_text\`, \`new_text\`: every match | The files changed |
| \`multi_edit\`, \`regex_transform\` | \`edits\`; \`patterns\` | The files changed |
| \`copy\`, \`rename\` | \`destination\`, a folder | The new paths |
| \`delete\` | | The old paths |
| \`merge\`, \`aggregate\` | \`mode\`: union or intersection; none | The joined files; those with summed counts |
| \`diff\` | \`file_a\`, \`file_b\` | Both |

**rename** changes the names of files, not folders. Its modes take \`find\` and \`replace\`; \`pattern\` and \`replace\`;
\`prefix\`; \`suffix\`, which goes before the extension; \`start_number\` and \`padding\`, as in \`001_name\`; or \`extension\`.
\`recursive\` obeys ignore files. Files are numbered in natural order. Mode \`template\` takes \`to\`, a path relative to
\`path\` that may make folders. It knows \`{name}\`, \`{ext}\`, \`{n}\`, and \`{year}\`, \`{month}\` and \`{day}\` of the
modification time. Two files that would share a name are EXISTS, unless \`on_conflict\` is \`number\`.`,
  input: batchInput,
  otherForms(args) {
    const { operations, atomic, validate_only, ...rest } = args;
    const hasRequest = Object.keys(args.request ?? {}).length > 0;
    return operations && !hasRequest ? { ...rest, request: { operations, atomic, validate_only } } : args;
  },
  output: changeOutput.extend({
    referenced_by: z.array(z.string()).optional(),
    operations_done: z.int().optional(),
    failed: z.array(z.custom<object>()).optional(),
    steps: z.array(z.custom<object>()).optional(),
    renamed: z.int().optional(),
    protected_count: z.int().optional(),
  }),
  changes: "always",
  destructive: true,
  examples: [
    {
      purpose: "Move a function to a new file, and mend the import.",
      args: {
        request: {
          operations: [
            { type: "extract", source: "src/cart.ts", destination: "src/total.ts", symbol: "total" },
            { type: "edit", path: "src/main.ts", old_text: "./cart.ts", new_text: "./total.ts" },
          ],
        },
      },
    },
    {
      purpose: "Edit the files that a search finds.",
      args: {
        pipeline: {
          steps: [
            { id: "found", action: "search", params: { pattern: "retries", path: "src" } },
            { action: "edit", input_from: "found", params: { old_text: "retries", new_text: "attempts" } },
          ],
        },
      },
    },
    { purpose: "Change extensions.", args: { rename: { path: "logs", mode: "change_extension", extension: "txt" } } },
  ],
  load: () =>
    Promise.all([import("../../operations/batch/request.ts"), import("./pipeline.ts"), import("./rename.ts")]),
  run({ request, pipeline, rename }, context, [{ planRequest }, { planPipeline }, { planRename }]) {
    if ([request, pipeline, rename].filter(Boolean).length !== 1) {
      throw new ToolError(
        "VALIDATION",
        "Send exactly one of request, pipeline and rename.",
        "help has an example of each.",
      );
    }
    return context.change((plan) => {
      if (request) return planRequest(request, plan, context);
      if (pipeline) return planPipeline(pipeline, plan, context);
      return planRename(rename!, plan);
    }, { dryRun: request?.validate_only ?? pipeline?.dry_run ?? rename?.preview });
  },
  render: renderChange,
});
