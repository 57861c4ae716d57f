import { printable } from "../../base/wording.ts";
import type { AllowedPath } from "../../disk/allowed_path.ts";
import { factsOf, nodesOf, resolveFolder, type TreeNode } from "../../search/walk/tree.ts";
import { Walker } from "../../search/walk/walker.ts";
import type { ToolContext } from "../../toolkit/tool.ts";
import { answer } from "./answer.ts";
import type { Answer } from "./mod.ts";

const UNITS = ["B", "KB", "MB", "GB", "TB"];

async function entriesOf(path: string, { policy, job }: ToolContext): Promise<TreeNode[]> {
  const walker = new Walker(policy, job, { ignoring: "show everything" });
  return await nodesOf(await resolveFolder(path, policy), 1, walker, job);
}

/** Where an entry leads. Undefined for a link to something that the caller may not read. */
export async function targetOf({ kind, path }: TreeNode, { policy }: ToolContext): Promise<AllowedPath | undefined> {
  return kind === "link" ? await policy.resolve(path.real, "read").catch(() => undefined) : path;
}

function marked({ kind, name }: TreeNode, width = 0): string {
  return `${kind === "dir" ? "[DIR]" : "[FILE]"} ${printable(name).padEnd(width)}`;
}

/** With two decimals, which is how the reference server writes sizes. */
function sizeText(bytes: number): string {
  const power = UNITS.findLastIndex((_, index) => bytes >= 1024 ** index);
  return power < 1 ? `${bytes} B` : `${(bytes / 1024 ** power).toFixed(2)} ${UNITS[power]}`;
}

export async function list({ path }: { path: string }, context: ToolContext): Promise<Answer> {
  return answer((await entriesOf(path, context)).map((node) => marked(node)).join("\n"), context.settings);
}

export async function listWithSizes(
  { path, sortBy }: { path: string; sortBy: "name" | "size" },
  context: ToolContext,
): Promise<Answer> {
  const rows: { node: TreeNode; size: number }[] = [];
  for (const node of await entriesOf(path, context)) {
    if (context.job.overdue) await context.job.yieldIfDue();
    const target = await targetOf(node, context);
    rows.push({ node, size: (target && factsOf(target)?.size) ?? 0 });
  }
  rows.sort((a, b) => sortBy === "size" ? b.size - a.size : a.node.name.localeCompare(b.node.name));
  const files = rows.filter(({ node }) => node.kind !== "dir");
  const lines = [
    ...rows.map(({ node, size }) => `${marked(node, 30)} ${node.kind === "dir" ? "" : sizeText(size).padStart(10)}`),
    "",
    `Total: ${files.length} files, ${rows.length - files.length} directories`,
    `Combined size: ${sizeText(files.reduce((sum, { size }) => sum + size, 0))}`,
  ];
  return answer(lines.join("\n"), context.settings);
}

export async function info({ path }: { path: string }, { policy, settings }: ToolContext): Promise<Answer> {
  const { size, created, modified, accessed, kind, mode } = policy.existing(await policy.resolve(path, "list"));
  const facts = {
    size,
    created: created ?? new Date(0),
    modified,
    accessed,
    isDirectory: kind === "dir",
    isFile: kind === "file",
    permissions: (mode & 0o777).toString(8).padStart(3, "0"),
  };
  return answer(Object.entries(facts).map(([name, value]) => `${name}: ${value}`).join("\n"), settings);
}

export function listRoots(_args: unknown, { policy, settings }: ToolContext): Answer {
  const usable = policy.roots.filter(({ problem }) => !problem);
  return answer(`Allowed directories:\n${usable.map(({ real }) => real).join("\n")}`, settings);
}
