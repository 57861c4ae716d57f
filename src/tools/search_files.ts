import type { AllowedPath } from "../disk/allowed_path.ts";
import { ToolError } from "../errors.ts";
import type { Policy } from "../policy/policy.ts";
import { namedList } from "../text/named_list.ts";
import { searchContents } from "./searching/contents.ts";
import { type SearchArgs, searchInput } from "./searching/input.ts";
import { searchNames } from "./searching/names.ts";
import { defineTool } from "./tool.ts";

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
  async run(args, context) {
    const { policy } = context;
    const { tops, lead } = args.all_roots
      ? await everyRoot(args, policy)
      : { tops: [await policy.resolve(args.path, "read")], lead: undefined };
    const inContents = asksForContents(args) || tops.some((top) => policy.existing(top).kind !== "dir");
    if (inContents && args.type === "dir") {
      throw new ToolError(
        "VALIDATION",
        'type: "dir" finds folders by name, and this call searches contents.',
        "Drop type, or give a folder as path and drop the options for contents.",
      );
    }
    return (inContents ? searchContents : searchNames)(args, tops, context, { lead });
  },
});

/** Some clients send every parameter, so `context_lines: 0` does not outweigh `include_content: false`. */
function asksForContents(
  { include_content, count_only, whole_word, include_context, context_lines }: SearchArgs,
): boolean {
  if (include_content || count_only || whole_word || include_context || context_lines) return true;
  return context_lines === 0 && include_content === undefined;
}

async function everyRoot({ path }: SearchArgs, policy: Policy): Promise<{ tops: AllowedPath[]; lead?: string }> {
  if (path !== "." && path !== "") {
    throw new ToolError("VALIDATION", "path and all_roots are both given.", "Send only one of them.");
  }
  const paths = policy.roots.map((root) => root.problem ? undefined : policy.at(root.real, true));
  const tops = paths.filter((top) => top !== undefined).filter((top) => policy.permits(top, "read"));
  // With nothing to search, the workspace's own refusal says why.
  if (tops.length === 0) return { tops: [await policy.resolve(".", "read")] };
  const missed = policy.roots.filter((_, index) => !tops.includes(paths[index]!)).map(({ given }) => given);
  return { tops, lead: namedList("Roots that could not be searched", missed)[0] };
}
