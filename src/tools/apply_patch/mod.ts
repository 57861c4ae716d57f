import * as z from "zod";
import { diffParameters, fileChangeParameters } from "../../operations/parameters.ts";
import { changeOutput, renderChange } from "../../toolkit/report/change_report.ts";
import { defineTool } from "../../toolkit/tool.ts";

export const applyPatch = defineTool({
  name: "apply_patch",
  summary: "Apply a unified diff or a *** Begin Patch envelope to one file or many, all or nothing.",
  details: "A unified diff may be plain, from git, or a series of `git format-patch` mails. It can create, delete, " +
    "rename and copy files, and change modes and links. A deleted file must match the patch and goes to the trash; " +
    "folders that this empties are removed. Binary patches and submodules are refused.\n\n" +
    "An envelope holds `*** Add File: p`, `*** Delete File: p` and `*** Update File: p`, the last with an optional " +
    "`*** Move to: q`. A chunk opens with `@@`, or with `@@ a line to find first`; `*** End of File` pins it to the " +
    "end. A chunk that only adds goes after its `@@` line, or at the end if it has none.\n\n" +
    "Counts and line numbers are hints, and context matches as in edit_file. Among several fits, the one nearest " +
    "the stated line wins, or the only one below the previous hunk; otherwise the call is PATCH_FAILED. A file keeps " +
    "its encoding, BOM and line endings, unless the patch spells out the old CRs or BOM exactly and changes them.",
  input: z.object({
    path: z.string().prefault(".").describe("The file, or the base folder; default: the workspace"),
    patch: z.string().meta({ help: "The patch. If `path` is a file, any header must name that file." }),
    ...fileChangeParameters,
    ...diffParameters,
  }),
  synonyms: { diff: "patch", input: "patch" },
  output: changeOutput.extend({ match_method: z.string().optional() }),
  changes: "always",
  destructive: true,
  examples: [
    {
      purpose: "Change one file",
      args: { path: "src/main.ts", patch: "@@\n-const retries = 3;\n+const retries = 5;\n" },
    },
    {
      purpose: "Add one file and delete another",
      args: {
        path: ".",
        patch: "*** Begin Patch\n*** Add File: TODO.md\n+- Ship\n*** Delete File: logs/app.log\n*** End Patch\n",
      },
    },
  ],
  load: () => import("./plan_patch.ts"),
  run: (args, context, { planPatch }) => context.change((plan) => planPatch(context, plan, args)),
  render: renderChange,
});
