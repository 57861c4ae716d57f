import * as z from "zod";
import { changeParameters } from "../../operations/parameters.ts";

const flag = (help: string): z.ZodDefault<z.ZodBoolean> => z.boolean().default(false).meta({ help });

export const gitInput = z.object({
  action: z.enum([
    "status",
    "diff",
    "show",
    "log",
    "add",
    "commit",
    "restore",
    "branch",
    "init",
    "remote",
    "push",
    "fetch",
  ]),
  path: z.string().default(".").meta({
    help: "A folder in the repository. A file stands for `paths` with just that file.",
  }),
  paths: z.array(z.string()).optional().meta({
    help: "Files or folders, not patterns. Relative ones start at `path`.",
  }),
  rev: z.string().optional().meta({ help: "A commit. diff and log also take `a..b`." }),
  staged: flag("diff, restore: the index, and not the work tree."),
  output: z.enum(["stat", "name-only", "full"]).optional().meta({
    help: "diff, show: stat by default, or full with `paths`.",
  }),
  limit: z.int().min(1).optional().meta({ help: "log: commits. Default: 20." }),
  update: flag("add: every tracked file that changed."),
  message: z.string().optional().meta({ help: "For commit." }),
  name: z.string().optional().meta({
    help: "branch: the one to create, check out or delete. Without it, they are listed.",
  }),
  checkout: flag("branch: switch to it, creating it if need be."),
  delete: flag("branch: delete it."),
  remote: z.string().optional().meta({ help: "push, fetch: a configured remote's name." }),
  force: flag("restore: drop work. branch: delete one that is not merged. push: force, with a lease."),
  max_lines: z.int().min(1).default(200),
  offset: z.int().min(0).optional().meta({ help: "Lines of output to skip." }),
  ...changeParameters,
});

export type GitArgs = z.output<typeof gitInput>;
