import { defineTool } from "../../toolkit/tool.ts";
import { searchInput } from "./input.ts";

export const searchFiles = defineTool({
  name: "search_files",
  summary: "Find names by glob or fragment, or with include_content, lines by regex. Obeys .gitignore.",
  details: `It searches names, unless \`include_content\`, \`count_only\`, \`whole_word\` or a context option is \
given, or \`path\` is a file. If no name matches, \`include_content\` and \`type\` are absent, and the pattern is a \
valid regex, it searches contents and says so.

A name pattern with \`*\`, \`?\`, \`[\` or \`{\` is a glob, which fits at any depth if it has no slash. A segment that \
exists as written, like \`[slug]\`, is literal. Any other pattern is a fragment, in any letter case.

Contents are matched line by line, in any text encoding; a leading \`(?i)\` ignores case. Binaries are skipped, and \
long lines are clipped around the hit. Results come in the order of path and line.

The walk obeys \`.gitignore\`, \`.git/info/exclude\`, \`.ignore\`, \`.cursorignore\` and \`.fsultraignore\`, and skips \
\`.git\`, \`node_modules\`, \`__pycache__\` and \`.venv\`. An ignored \`path\` is still searched. Links are not followed.`,
  input: searchInput,
  returns: { matches: "object[]", match_count: "integer", file_count: "integer", note: "string" },
  changes: "never",
  examples: [
    { purpose: "Find files by name", args: { pattern: "*.ts" } },
    { purpose: "Find a call, with the lines around it", args: { pattern: "total\\(", context_lines: 1 } },
    { purpose: "Count a word in some files", args: { pattern: "retries", count_only: true, file_types: ["ts"] } },
  ],
  run: async (args, context) => (await import("./run.ts")).runSearch(args, context),
});
