import * as z from "zod";
import { ToolError } from "../errors.ts";
import { CHANGE_FIELDS, fileChangeParameters } from "./parameters.ts";
import { defineTool } from "./tool.ts";

export const deleteFile = defineTool({
  name: "delete_file",
  summary: "Send files or folders to the trash, from where backup restores them.",
  details: "A link is deleted, never its target. Several `paths` are one change: all go, or none. If the store is on " +
    "another disk, over 10,000 files or 1 GB is TOO_LARGE for the trash.",
  input: z.object({
    path: z.string().optional(),
    paths: z.array(z.string()).optional(),
    permanent: z.boolean().default(false).describe("Skip the trash; no undo"),
    ...fileChangeParameters,
  }),
  returns: CHANGE_FIELDS,
  changes: "always",
  destructive: true,
  examples: [{ purpose: "Delete a folder.", args: { path: "logs" } }],
  run: ({ path, paths = [], permanent, expected_hash }, context) =>
    context.change(async (plan) => {
      const inputs = path === undefined ? paths : [path, ...paths];
      if (inputs.length === 0) throw new ToolError("VALIDATION", "Nothing was named.", "Send path or paths.");
      if (inputs.length > 1 && expected_hash !== undefined) {
        throw new ToolError("VALIDATION", "expected_hash is for one file.", "Send one path, or leave the hash out.");
      }
      const targets = [];
      for (const input of inputs) {
        const target = await plan.resolve(input, "remove");
        if (!plan.kind(target)) throw plan.policy.notFound(target);
        targets.push(target);
      }
      // Folders first, so that a path named twice, or inside another, goes with it.
      for (const target of targets.sort((a, b) => a.real.length - b.real.length)) {
        if (plan.kind(target)) await (permanent ? plan.erase(target) : plan.trash(target));
      }
      return { remarks: permanent ? ["A permanent delete cannot be undone."] : [] };
    }),
});
