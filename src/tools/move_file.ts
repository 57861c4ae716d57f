import * as z from "zod";
import { planMove, transferInput } from "../operations/transfer.ts";
import { changeOutput, renderChange } from "../toolkit/report/change_report.ts";
import { defineTool } from "../toolkit/tool.ts";

export const moveFile = defineTool({
  name: "move_file",
  summary: "Move or rename a file or folder.",
  details:
    "It makes the destination's parents and works across disks. A link is moved as a link. `referenced_by` lists files in the root that seem to name the old path. " +
    "`update_imports` rewrites relative JavaScript and TypeScript imports and Markdown links, in the moved files too. It reads no tsconfig, so a path alias is only listed.",
  input: transferInput.extend({
    update_imports: z.boolean().default(false).describe("Mend relative JS, TS and Markdown references"),
  }),
  output: changeOutput.extend({ referenced_by: z.array(z.string()).optional(), imports_updated: z.int().optional() }),
  changes: "always",
  destructive: true,
  examples: [{
    purpose: "Move a file to a new folder.",
    args: { source_path: "src/cart.ts", dest_path: "lib/cart.ts" },
  }],
  load: () => import("../operations/move_references.ts"),
  run: (args, context, { followMove }) =>
    context.change(async (plan) => {
      await planMove(plan, args);
      return await followMove(plan, args.update_imports, context);
    }),
  render: renderChange,
});
