import * as z from "zod";
import { changeParameters } from "../../operations/parameters.ts";
import { changesRepository } from "../../threads/git_messages.ts";
import type { Output } from "../../toolkit/output.ts";
import { pageNotice } from "../../toolkit/page.ts";
import { changeOutput, isChangeReport, renderChange } from "../../toolkit/report/change_report.ts";
import { defineTool } from "../../toolkit/tool.ts";

const flag = (help: string): z.ZodDefault<z.ZodBoolean> => z.boolean().default(false).meta({ help });

const input = z.object({
  action: z.enum([
    "status",
    "diff",
    "show",
    "log",
    "blame",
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
  output: z.enum(["stat", "name-only", "full", "file"]).optional().meta({
    help: "diff, show: stat by default, or full with `paths`. show: `file` gives one path's text at `rev`.",
  }),
  limit: z.int().min(1).optional().meta({ help: "log: commits. Default: 20." }),
  start_line: z.int().min(1).optional().meta({ help: "blame: the first line." }),
  end_line: z.int().min(1).optional().meta({ help: "blame: the last line." }),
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

const output = changeOutput.extend({
  repository: z.string(),
  output: z.string(),
  commit: z.string(),
  risk: z.string(),
  url: z.string(),
}).partial();

export type GitArgs = z.output<typeof input>;
/** The result of any action but a restore of the work tree, which is an ordinary change. */
export type GitResult = Output<typeof output> & { textOnly: { fields: Record<string, string>; notes: string[] } };

export const git = defineTool({
  name: "git",
  summary: "Status, diff, log, blame, add, commit, restore, branches, push and fetch, through the user's git.",
  details: "If a root is a folder in a repository, only paths inside the roots are shown and staged. " +
    "`log` follows the renames of one file. Secrets are left out of diffs and of `add`. Hooks and filters are not " +
    "run, and a commit names the hooks that it skipped. Its `risk` never blocks. `restore` of the work tree is an " +
    "ordinary change, which `backup` can undo; the other actions are git's to undo. `push` sends the current branch, " +
    "and like `fetch` it needs `--git-network`.",
  input,
  otherForms: (args) => {
    const output = args.diff_format === "full" ? "full" : "stat";
    return !args.output && args.diff_format && args.diff_format !== "auto" ? { ...args, output } : args;
  },
  output,
  changes: "sometimes",
  onlyReads: (args) => !changesRepository(args),
  destructive: true,
  openWorld: true,
  examples: [
    { purpose: "Start a repository.", args: { action: "init" } },
    { purpose: "Stage a folder.", args: { action: "add", paths: ["src"] } },
    { purpose: "Review what is staged.", args: { action: "diff", staged: true, output: "full" } },
  ],
  load: () => import("./run.ts"),
  run: (args, context, { runGitTool }) => runGitTool(args, context),
  render(result, { action }) {
    if (isChangeReport(result)) return renderChange(result);
    const { fields, notes } = result.textOnly;
    const named = Object.entries(fields).map(([name, value]) => `${name}: ${value}`);
    const lines = [result.output, ...pageNotice(result), ...named, ...notes].filter(Boolean);
    return lines.join("\n") || `git ${action} has nothing to show.`;
  },
});
