import * as z from "zod";
import { LIMITS } from "../../base/limits.ts";
import { diffParameters } from "../../operations/parameters.ts";
import type { Output } from "../../toolkit/output.ts";
import { defineTool } from "../../toolkit/tool.ts";

const input = z.object({
  path_a: z.string().meta({ help: "The old side, or with `against` the file. `path` works too." }),
  path_b: z.string().optional().meta({ help: "The new side." }),
  against: z.enum(["backup"]).optional().meta({ help: "Compare with the file before its newest change in history." }),
  offset: z.int().min(0).default(0).meta({ help: "Lines of the diff to skip, from `continuation`." }),
  ...diffParameters,
});

const output = z.object({
  identical: z.boolean(),
  added: z.int().optional(),
  removed: z.int().optional(),
  diff: z.string(),
  backup_id: z.string().optional(),
  note: z.string().optional(),
});

export type DiffRequest = z.output<typeof input>;
export type DiffResult = Output<typeof output> & { textOnly: { lines: string[] } };

export const diffFiles = defineTool({
  name: "diff_files",
  summary: "Unified diff of two files, or of a file against itself before its last change. Also compares two folders.",
  details: "Each file is read in its own encoding. `identical` is about bytes. When only the encoding, the BOM or " +
    `the line endings differ, \`note\` says so in place of a diff. For binary files and files over ${LIMITS.editedFile.text}, it gives ` +
    "the sizes and the first offset that differs. For two folders, it lists what differs or is only in one, " +
    "at any depth. It follows no links and obeys no ignore files.",
  input,
  synonyms: { path: "path_a" },
  output,
  changes: "never",
  examples: [{ purpose: "Compare two files", args: { path_a: "src/cart.ts", path_b: "src/main.ts" } }],
  load: () => import("./diff_result.ts"),
  run: (args, context, { diffResult }) => diffResult(args, context),
  render({ status, identical, added, removed, backup_id, textOnly: { lines } }): string {
    const counts = added || removed
      ? `${added} added, ${removed} removed`
      : status === "partial"
      ? "partial"
      : "different";
    const heading = (identical ? "identical" : counts) + (backup_id ? `, against the file before ${backup_id}` : "");
    return [heading, ...lines].join("\n");
  },
});
