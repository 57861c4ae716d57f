import * as z from "zod";
import { LIMITS } from "../../base/limits.ts";
import { changeParameters, diffParameters } from "../../operations/parameters.ts";
import { changeOutput, renderChange } from "../../toolkit/report/change_report.ts";
import { defineTool } from "../../toolkit/tool.ts";

const list = (help: string): z.ZodOptional<z.ZodArray<z.ZodString>> => z.array(z.string()).optional().meta({ help });

const input = z.object({
  path: z.string().prefault(".").meta({ help: "The folder to walk, or one file. The default is the workspace." }),
  find: z.string().min(1),
  replace: z.string(),
  literal: z.boolean().default(true).describe("false: a regex, with $1 in replace"),
  case_sensitive: z.boolean().default(true),
  whole_word: z.boolean().default(false).meta({ help: "Skip matches that start or end inside a word." }),
  expected_replacements: z.int().min(1).optional().meta({ help: "Change nothing unless there are just this many." }),
  structural: z.boolean().default(false).describe("find is code: $A is one node, $$$A any number"),
  language: z.string().optional().meta({ help: "With `structural`: only code in this language." }),
  within: z.array(z.enum(["code", "comments", "strings"])).optional().meta({
    help: "Change only hits of these kinds.",
  }),
  skip_members: z.boolean().default(false).describe("Leave x.name, keys and method names"),
  file_types: list("Globs or suffixes."),
  include_paths: list("Only these files, folders or globs under `path`."),
  exclude: list("Globs to leave out."),
  paths: list("Just these files, with no walk."),
  max_files: z.int().min(1).default(LIMITS.replacedFiles.value).meta({ help: "If more would change, none does." }),
  detail: z.string().optional().describe("full lists each file"),
  ...changeParameters,
  ...diffParameters,
});

export type ReplaceArgs = z.output<typeof input>;

const output = changeOutput.extend({
  replacements: z.int().optional(),
  files_changed: z.int().optional(),
  kinds: z.custom<Record<string, number>>().optional(),
  words: z.custom<Record<string, number>>().optional(),
});

export const projectReplace = defineTool({
  name: "project_replace",
  summary: "Replace text in every file under a folder, as one change. Try dry_run first: it lists the words hit.",
  details: "It walks as `search_files` does, skips binaries, and keeps each file's encoding and line ends. A dry run " +
    "gives `words`: each distinct whole word that would be hit, with its count. Files that a rule keeps from being " +
    "changed are named, and then the status is `partial`. No match at all is NO_MATCH.\n\n" +
    "`structural`, `within` and `skip_members` go by syntax, not types, and list the files with no grammar unchanged. " +
    "`kinds` counts all hits as code, members, comments, strings or unparsed.",
  input,
  output,
  changes: "always",
  destructive: true,
  examples: [
    { purpose: "See what a rename would hit.", args: { path: ".", find: "total", replace: "sum", dry_run: true } },
    {
      purpose: "Rename it.",
      args: { path: "src", find: "total", replace: "sum", whole_word: true, file_types: ["ts"] },
    },
  ],
  load: () => import("./replace.ts"),
  run: (args, context, { planReplace }) => context.change((plan) => planReplace(args, plan, context)),
  render: renderChange,
});
