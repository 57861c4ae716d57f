// A folder as a tree in memory, for the tools that draw one.
import { ToolError } from "../../base/errors.ts";
import type { AllowedPath } from "../../disk/allowed_path.ts";
import { type Kind, stat, type Stats } from "../../disk/reading.ts";
import type { Policy } from "../../policy/policy.ts";
import type { Job } from "../../threads/job.ts";
import type { WalkEntry } from "./entry.ts";
import type { Unlisted, Walker } from "./walker.ts";

export interface TreeNode {
  name: string;
  /** From the top of the tree. */
  relative: string;
  kind: Kind;
  path: AllowedPath;
  children?: TreeNode[];
  /** Why a folder within the depth shows no children. */
  unlisted?: Unlisted;
}

export async function resolveFolder(input: string, policy: Policy): Promise<AllowedPath> {
  const folder = await policy.resolve(input, "read");
  if (policy.existing(folder).kind === "dir") return folder;
  throw new ToolError("VALIDATION", `${folder.shown} is not a folder.`, "Use read_file or get_file_info for it.");
}

/** What `walker` admits of a folder, sorted by name, down to `maxDepth`. */
export async function nodesOf(top: AllowedPath, maxDepth: number, walker: Walker, job: Job): Promise<TreeNode[]> {
  const admitted = async (entries: readonly WalkEntry[]): Promise<[WalkEntry, TreeNode][]> => {
    const pairs: [WalkEntry, TreeNode][] = [];
    for (const entry of entries) {
      if (job.overdue && !await walker.hasTimeLeft(entry)) break;
      const path = walker.admit(entry);
      if (path) pairs.push([entry, { name: entry.name, relative: entry.relative, kind: entry.kind, path }]);
    }
    return pairs.sort(([a], [b]) => a.name < b.name ? -1 : 1);
  };
  let level = await admitted(await walker.top(top));
  const nodes = level.map(([, node]) => node);
  // Level by level, so that it is the deepest that are missing if time runs out.
  for (let depth = 1, opened = 0; depth < maxDepth && level.length > 0; depth++) {
    const below: [WalkEntry, TreeNode][][] = [];
    for (const [entry, node] of level.filter(([{ isFolder }]) => isFolder)) {
      await job.yieldIfDue();
      job.report({ progress: ++opened, message: `Listing ${node.path.shown}` });
      const inner = await walker.enter(entry, node.path);
      if (typeof inner === "string") node.unlisted = inner;
      else {
        below.push(await admitted(inner));
        node.children = below.at(-1)!.map(([, child]) => child);
      }
    }
    level = below.flat();
  }
  return nodes;
}

/** Undefined for an entry that has gone or that the system will not describe: neither should fail a listing. */
export function factsOf(path: AllowedPath): Stats | undefined {
  try {
    return stat(path);
  } catch {
    return undefined;
  }
}
