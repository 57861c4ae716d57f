import { ToolError } from "../../base/errors.ts";
import { printable } from "../../base/wording.ts";
import { nodesOf, resolveFolder, type TreeNode } from "../../search/walk/tree.ts";
import { Walker } from "../../search/walk/walker.ts";
import { compileGlobs } from "../../text/glob/glob.ts";
import type { ToolContext } from "../../toolkit/tool.ts";
import { answer, fits } from "./answer.ts";
import { targetOf } from "./listing.ts";
import type { Answer } from "./mod.ts";

interface Walk {
  path: string;
  excludePatterns: string[];
}

interface Branch {
  name: string;
  type: "file" | "directory";
  children?: Branch[];
}

/** Here a glob describes the whole path from the top, and a last `**` takes what is in a folder but not the folder. */
function fromTop(glob: string): string {
  return `/${glob.replace(/\/\*\*$/, "/**/*")}`;
}

/** `notice` ends the result if the walk was cut short. */
async function walk(
  path: string,
  excluded: string[],
  { policy, job }: ToolContext,
): Promise<{ nodes: TreeNode[]; notice: string }> {
  const folder = await resolveFolder(path, policy);
  const exclude = compileGlobs(excluded.map(fromTop));
  const walker = new Walker(policy, job, { ignoring: "show everything", exclude });
  const nodes = await nodesOf(folder, Infinity, walker, job);
  const isLate = walker.skipped.folders["out of time"].length > 0;
  return { nodes, notice: isLate ? "\n[incomplete: time ran out; name a smaller folder or add excludePatterns]" : "" };
}

function branchOf({ name, kind, children = [] }: TreeNode): Branch {
  return kind === "dir" ? { name, type: "directory", children: children.map(branchOf) } : { name, type: "file" };
}

function flattened(nodes: TreeNode[]): TreeNode[] {
  return nodes.flatMap((node) => [node, ...flattened(node.children ?? [])]);
}

export async function tree({ path, excludePatterns }: Walk, context: ToolContext): Promise<Answer> {
  // Only in a tree does a plain name count at any depth.
  const excluded = excludePatterns.map((pattern) => pattern.includes("*") ? pattern : `**/${pattern}`);
  const { nodes, notice } = await walk(path, excluded, context);
  const text = JSON.stringify(nodes.map(branchOf), null, 2) + notice;
  if (fits(text, context.settings)) return answer(text, context.settings);
  throw new ToolError(
    "TOO_LARGE",
    "The tree does not fit in a result (--max-response-size).",
    'Name a smaller folder, or add excludePatterns such as "node_modules" and ".git".',
  );
}

export async function search(args: Walk & { pattern: string }, context: ToolContext): Promise<Answer> {
  const wanted = compileGlobs([fromTop(args.pattern)]);
  const { nodes, notice } = await walk(args.path, args.excludePatterns, context);
  const candidates = flattened(nodes).map((node) => ({ ...node, isFolder: node.kind === "dir" }));
  const found: string[] = [];
  for (const node of await wanted.select(candidates, context.job)) {
    if (await targetOf(node, context)) found.push(printable(node.path.real));
  }
  return answer((found.join("\n") || "No matches found") + notice, context.settings);
}
