import { namedList } from "../base/wording.ts";
import { planCopy, transferInput } from "../operations/transfer.ts";
import { changeOutput, renderChange } from "../toolkit/report/change_report.ts";
import { defineTool } from "../toolkit/tool.ts";

export const copyFile = defineTool({
  name: "copy_file",
  summary: "Copy a file or folder.",
  details: "It makes the destination's parents and keeps modes. Links inside a folder are copied as links. Secrets, " +
    "`.git`, pipes and whatever else may not be read are left out, and then the status is `partial`.",
  input: transferInput,
  output: changeOutput,
  changes: "always",
  destructive: true,
  examples: [{ purpose: "Copy a folder.", args: { source_path: "src", dest_path: "drafts/src" } }],
  run: (args, context) =>
    context.change(async (plan) => {
      const skipped = (await planCopy(plan, args)).map((path) => path.shown);
      return { partial: skipped.length > 0, remarks: namedList("Skipped, as they may not be copied", skipped) };
    }),
  render: renderChange,
});
