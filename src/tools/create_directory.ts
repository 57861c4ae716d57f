import * as z from "zod";
import { changeParameters } from "../operations/parameters.ts";
import { changeOutput, renderChange } from "../toolkit/report/change_report.ts";
import { defineTool } from "../toolkit/tool.ts";

export const createDirectory = defineTool({
  name: "create_directory",
  summary: "Make a folder and its parents. Fine if it exists.",
  input: z.object({ path: z.string(), ...changeParameters }),
  output: changeOutput,
  changes: "always",
  idempotent: true,
  examples: [{ purpose: "Make nested folders.", args: { path: "src/checkout/steps" } }],
  run: ({ path }, context) =>
    context.change(async (plan) => {
      const folder = await plan.resolve(path, "append");
      plan.mkdir(folder);
      return { fields: { path: folder.shown } };
    }),
  render: renderChange,
});
