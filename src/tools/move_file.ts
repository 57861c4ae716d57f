import { planMove, transferInput } from "../operations/transfer.ts";
import { changeOutput, renderChange } from "../toolkit/report/change_report.ts";
import { defineTool } from "../toolkit/tool.ts";

export const moveFile = defineTool({
  name: "move_file",
  summary: "Move or rename a file or folder.",
  details: "It makes the destination's parents and works across disks. A link is moved as a link.",
  input: transferInput,
  output: changeOutput,
  changes: "always",
  destructive: true,
  examples: [{
    purpose: "Move a file to a new folder.",
    args: { source_path: "src/cart.ts", dest_path: "lib/cart.ts" },
  }],
  run: (args, context) => context.change((plan) => planMove(plan, args)),
  render: renderChange,
});
