import { ToolError } from "../../base/errors.ts";
import { asArguments, namedList } from "../../base/wording.ts";
import type { AllowedPath } from "../../disk/allowed_path.ts";
import type { Policy } from "../../policy/policy.ts";
import type { ToolContext } from "../../toolkit/tool.ts";
import { searchContents } from "./contents.ts";
import type { SearchArgs, SearchResult } from "./mod.ts";
import { searchNames } from "./names.ts";
import { statOptions } from "./names_by_stats.ts";

export async function runSearch(args: SearchArgs, context: ToolContext): Promise<SearchResult> {
  const { policy } = context;
  const { tops, lead } = args.all_roots
    ? await everyRoot(args, policy)
    : { tops: [await policy.resolve(args.path, "read")], lead: undefined };
  const inContents = asksForContents(args) || args.structural || args.multiline || args.language ||
    tops.some((top) => policy.existing(top).kind !== "dir");
  if (inContents && args.type === "dir") {
    throw new ToolError(
      "VALIDATION",
      'type: "dir" finds folders by name, and this call searches contents.',
      "Drop type, or give a folder as path and drop the options for contents.",
    );
  }
  const forNames = inContents && statOptions(args);
  if (forNames) {
    const message = `Only a search of names takes ${asArguments(forNames)}, and this call searches contents.`;
    throw new ToolError("VALIDATION", message, "Give a folder as path, and drop the options for contents.");
  }
  return (inContents ? searchContents : searchNames)(args, tops, context, { lead });
}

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
