import { changesRepository } from "../../threads/git_messages.ts";
import { CHANGE_FIELDS } from "../../toolkit/change_fields.ts";
import { defineTool } from "../../toolkit/tool.ts";
import { gitInput } from "./input.ts";

export const git = defineTool({
  name: "git",
  summary: "Status, diff, log, add, commit, restore, branches, push and fetch, through the user's git.",
  details:
    "The repository must lie inside a root. Secrets are left out of diffs and of `add`. Hooks and filters are not " +
    "run, and a commit names the hooks that it skipped. Its `risk` never blocks. `restore` of the work tree is an " +
    "ordinary change, which `backup` can undo; the other actions are git's to undo. `push` sends the current branch, " +
    "and like `fetch` it needs `--git-network`.",
  input: gitInput,
  returns: {
    ...CHANGE_FIELDS,
    repository: "string",
    output: "string",
    commit: "string",
    risk: "string",
    url: "string",
  },
  changes: "sometimes",
  onlyReads: (args) => !changesRepository(args),
  destructive: true,
  openWorld: true,
  examples: [
    { purpose: "Start a repository.", args: { action: "init" } },
    { purpose: "Stage a folder.", args: { action: "add", paths: ["src"] } },
    { purpose: "Review what is staged.", args: { action: "diff", staged: true, output: "full" } },
  ],
  run: async (args, context) => (await import("./run.ts")).runGitTool(args, context),
});
