import * as z from "zod";
import type { Settings } from "../../base/settings.ts";
import { asArguments, printable } from "../../base/wording.ts";
import type { AllowedPath } from "../../disk/allowed_path.ts";
import { compileExclude } from "../../search/walk/filters.ts";
import { skippedNotes } from "../../search/walk/selection.ts";
import { nodesOf, resolveFolder, type TreeNode } from "../../search/walk/tree.ts";
import { Walker } from "../../search/walk/walker.ts";
import { jsonSize } from "../../text/clip.ts";
import type { Output } from "../../toolkit/output.ts";
import { defineTool } from "../../toolkit/tool.ts";
import { label, treeRows } from "../../toolkit/tree_text.ts";
import { fairOrder } from "./fair_order.ts";

/** No row of a tree takes fewer bytes. */
const SHORTEST_ROW = 12;

interface ShownNode extends Pick<TreeNode, "name" | "unlisted"> {
  type: TreeNode["kind"];
  children?: ShownNode[];
  /** The folder's own entries that are left out. */
  more?: number;
}

interface WalkedTree {
  top: AllowedPath;
  nodes: TreeNode[];
  total: number;
  notes: string[];
  isPartial: boolean;
}

const output = z.object({
  path: z.string(),
  total: z.int(),
  tree: z.string().optional(),
  entries: z.array(z.custom<ShownNode>()).optional(),
  note: z.string().optional(),
});

type TreeResult = Output<typeof output> & {
  continuation?: { tool: string; path: string };
  textOnly: { notes: string[]; compactTree?: string };
};

export const directoryTree = defineTool({
  name: "directory_tree",
  summary: "Draw a folder as a tree, without ignored files.",
  details: "Folders end in `/`. When not all fits, the nodes are shared out among the folders, each cut folder says " +
    "how many more it holds, and `continuation` names the call that pages through the one that lost most. It " +
    "ignores what `search_files` ignores. A link is marked and never followed.",
  input: z.object({
    path: z.string().default("."),
    max_depth: z.number().int().min(1).default(2),
    max_nodes: z.number().int().min(1).default(500),
    respect_ignore: z.boolean().default(true).meta({ help: "false shows everything but `.git`." }),
    exclude: z.array(z.string()).optional().meta({ help: "Globs to leave out. One with no slash fits at any depth." }),
    output_format: z.enum(["tree", "json"]).optional().meta({
      help: "json gives nested `entries` in place of `tree`.",
    }),
  }),
  output,
  changes: "never",
  examples: [
    { purpose: "Get to know the workspace", args: {} },
    { purpose: "Go deeper, without logs", args: { max_depth: 4, exclude: ["*.log"] } },
  ],
  async run(args, { policy, job, settings }) {
    const top = await resolveFolder(args.path, policy);
    const ignoring = args.respect_ignore ? "obey" : "skip only .git";
    const walker = new Walker(policy, job, { ignoring, exclude: compileExclude(args.exclude, top) });
    const nodes = await nodesOf(top, args.max_depth, walker, job);
    const whole = {
      top,
      nodes,
      total: count(nodes),
      notes: skippedNotes(walker, undefined, { takesNoIgnore: false }),
      isPartial: walker.isIncomplete,
    };
    const order = fairOrder(nodes).take(Math.min(args.max_nodes, settings.maxResponseSize / SHORTEST_ROW)).toArray();

    const draw = (size: number): TreeResult =>
      resultOf(whole, new Set(order.slice(0, size)), args.output_format === "json", settings);
    const fits = (result: TreeResult): boolean =>
      Math.max(jsonSize(render(result)), jsonSize({ ...result, textOnly: undefined })) <= settings.maxResponseSize;
    let [fitting, tooMany] = [0, order.length + 1];
    for (let size = order.length; tooMany - fitting > 1; size = (fitting + tooMany) >> 1) {
      if (fits(draw(size))) fitting = size;
      else tooMany = size;
      await job.yieldIfDue();
    }
    return draw(fitting);
  },
  render,
});

function count(nodes: readonly TreeNode[] = []): number {
  return nodes.reduce((sum, { children }) => sum + 1 + (children ? count(children) : 0), 0);
}

function resultOf(
  { top, nodes, total, notes, isPartial }: WalkedTree,
  kept: Set<TreeNode>,
  asJson: boolean,
  { compact, lean }: Settings,
): TreeResult {
  let widest = { path: top.shown, more: 0 };
  const prune = (folder: AllowedPath, all: readonly TreeNode[]): Pick<ShownNode, "children" | "more"> => {
    const children = all.filter((node) => kept.has(node)).map(({ name, kind, unlisted, path, children }): ShownNode => (
      { name, type: kind, unlisted, ...children && prune(path, children) }
    ));
    const more = all.length - children.length;
    if (more > widest.more) widest = { path: folder.shown, more };
    return { children, more: more || undefined };
  };
  const { children: entries = [], more } = prune(top, nodes);
  const hidden = total - kept.size;
  const rest = (more?: number): string => more ? ` (+${more} more)` : "";
  const heading = `${printable(top.shown).replace(/[/\\]?$/, "/")}${total > 0 ? rest(more) : " (nothing to show)"}`;
  const drawn = (plain: boolean): string => {
    const rows = treeRows(entries, plain).map(({ branch, node }) =>
      branch + label({ ...node, kind: node.type }) + rest(node.more)
    );
    return [heading, ...rows].join("\n");
  };
  return {
    status: isPartial ? "partial" : total > 0 ? "ok" : "empty",
    path: top.shown,
    total,
    ...asJson ? { entries } : { tree: drawn(lean) },
    truncated: hidden > 0,
    ...hidden > 0 && { hidden_count: hidden, continuation: { tool: "list_directory", path: widest.path } },
    note: notes.join(" ") || undefined,
    textOnly: { notes, compactTree: compact && !asJson ? drawn(true) : undefined },
  };
}

function render({ textOnly: { notes, compactTree }, ...fields }: TreeResult): string {
  const { tree, hidden_count, continuation } = fields;
  if (tree === undefined) return JSON.stringify(fields);
  const notice = continuation &&
    `[truncated: ${hidden_count} more; continue with list_directory ${asArguments({ path: continuation.path })}]`;
  return [compactTree ?? tree, notice ?? [], notes].flat().join("\n");
}
