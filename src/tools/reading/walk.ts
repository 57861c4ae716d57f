import type { AllowedPath } from "../../disk/allowed_path.ts";
import { toToolError } from "../../disk/failure.ts";
import { type Facts, stat } from "../../disk/reading.ts";
import type { Entry } from "../../policy/policy.ts";
import type { Candidate, Globs } from "../../search/glob.ts";
import type { ToolContext } from "../tool.ts";

export const WALK_MS = 25_000;

export interface Node extends Entry, Candidate {
  children?: Node[];
  /** Why a folder within the depth shows no children. */
  unlisted?: "protected" | "unreadable" | "out of time";
}

export interface WalkOptions {
  maxDepth: number;
  exclude?: Globs;
  /** In the terms of `performance.now`. No folder is opened after it. */
  deadline: number;
}

/** A folder's entries, ignored ones included, with their own down to `maxDepth`. Links are not followed. */
export async function walk(
  folder: AllowedPath,
  options: WalkOptions,
  context: ToolContext,
  prefix = "",
): Promise<Node[]> {
  await context.job.breathe();
  const all = context.policy.entries(folder)
    .map((entry): Node => ({ ...entry, relative: prefix + entry.name, isFolder: entry.kind === "dir" }));
  const excluded = new Set(options.exclude?.select(all));
  const nodes = all.filter((node) => !excluded.has(node));
  if (options.maxDepth <= 1) return nodes;
  const deeper = { ...options, maxDepth: options.maxDepth - 1 };
  for (const node of nodes.filter(({ isFolder }) => isFolder)) {
    if (!context.policy.permits(node.path, "read")) node.unlisted = "protected";
    else if (performance.now() > options.deadline) node.unlisted = "out of time";
    else {
      try {
        node.children = await walk(node.path, deeper, context, `${node.relative}/`);
      } catch (error) {
        if (toToolError(error).code === "TIMEOUT") throw error;
        node.unlisted = "unreadable";
      }
    }
  }
  return nodes;
}

/** Undefined for an entry that has gone or that the system will not describe: neither should fail a listing. */
export function factsOf(entry: Entry): Facts | undefined {
  try {
    return stat(entry.path);
  } catch {
    return undefined;
  }
}
