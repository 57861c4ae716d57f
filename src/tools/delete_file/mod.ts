import * as z from "zod";
import { fileChangeParameters } from "../../operations/parameters.ts";
import { CHANGE_FIELDS } from "../../toolkit/change_fields.ts";
import { defineTool } from "../../toolkit/tool.ts";
import { runDelete } from "./deleting.ts";

export const deleteFile = defineTool({
  name: "delete_file",
  summary: "Send files or folders to the trash, from where backup restores them.",
  details: "A link is deleted, never its target. Several `paths` are one change: all go, or none. If the store is on " +
    "another disk, over 10,000 files or 1 GB is TOO_LARGE for the trash.\n\n" +
    "Despite `permanent`, a folder that holds a `.git` or a secret goes to the trash, unless `force` is given. Under " +
    "`--keep-history` everything does.",
  input: z.object({
    path: z.string().optional(),
    paths: z.array(z.string()).optional(),
    permanent: z.boolean().default(false).describe("Skip the trash; no undo"),
    force: z.boolean().default(false).meta({ help: "With `permanent`: erase a `.git` or a secret in a folder too." }),
    ...fileChangeParameters,
  }),
  returns: CHANGE_FIELDS,
  changes: "always",
  destructive: true,
  examples: [{ purpose: "Delete a folder.", args: { path: "logs" } }],
  run: runDelete,
});
