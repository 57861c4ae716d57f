import * as z from "zod";
import { defineTool } from "../../toolkit/tool.ts";

export const diffFiles = defineTool({
  name: "diff_files",
  summary: "Unified diff of two files, or of a file against itself before its last change.",
  details: "Each file is read in its own encoding. `identical` is about bytes. When only the encoding, the BOM or " +
    "the line endings differ, `note` says so in place of a diff. For binary files and files over 64 MB, it gives " +
    "the sizes and the first offset that differs.",
  input: z.object({
    path_a: z.string().meta({ help: "The old side, or with `against` the file. `path` works too." }),
    path_b: z.string().optional().meta({ help: "The new side." }),
    against: z.enum(["backup"]).optional().meta({ help: "Compare with the file before its newest change in history." }),
    offset: z.int().min(0).default(0).meta({ help: "Lines of the diff to skip, from `continuation`." }),
  }),
  synonyms: { path: "path_a" },
  returns: {
    identical: "boolean",
    added: "integer",
    removed: "integer",
    diff: "string",
    backup_id: "string",
    note: "string",
  },
  changes: "never",
  examples: [{ purpose: "Compare two files", args: { path_a: "src/cart.ts", path_b: "src/main.ts" } }],
  async run(args, context) {
    const { diffResult } = await import("./diff_result.ts");
    return await diffResult(args, context);
  },
});
