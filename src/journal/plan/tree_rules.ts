// What the rules say about the entries inside a folder that is moved, deleted or copied.
import type { AllowedPath } from "../../disk/allowed_path.ts";
import type { Policy } from "../../policy/policy.ts";
import { cannotMoveWhole } from "../../policy/refusals.ts";
import type { Job } from "../../threads/job.ts";
import { newNode, type Overlay, type OverlayNode } from "./overlay.ts";

export interface TreeContext {
  policy: Policy;
  overlay: Overlay;
  job: Job;
}

/** Refuses to carry an entry out of a rule's reach, or into it. `from` or `to` is absent for the trash. */
export async function requireRulesKept(
  context: TreeContext,
  top: OverlayNode,
  ends: { from?: AllowedPath; to?: AllowedPath },
): Promise<void> {
  const { policy, overlay, job } = context;
  const named = (ends.from ?? ends.to)!;
  const visit = async (node: OverlayNode, from?: AllowedPath, to?: AllowedPath): Promise<void> => {
    if (!policy.keepsRules(from, to, node.kind === "dir")) {
      throw cannotMoveWhole(named, "a rule covers something in it, there or at the destination");
    }
    if (node.kind !== "dir") return;
    await job.yieldIfDue();
    for (const entry of overlay.entries(node, named.real)) {
      const inner = (folder?: AllowedPath): AllowedPath | undefined =>
        folder && policy.child(folder, entry.name, entry.kind === "dir");
      await visit(entry, inner(from), inner(to));
    }
  };
  if (policy.rulesDependOnPlace) await visit(top, ends.from, ends.to);
}

export interface Copyable {
  node: OverlayNode;
  /** Every path left out, relative to the source, with slashes. */
  skip: string[];
  /** Those of them that the caller may know about. */
  skipped: AllowedPath[];
}

/** A copy of the tree without what may not be read, what may not be made at `to`, and pipes or devices. */
export async function copyablePart(
  context: TreeContext,
  top: OverlayNode,
  from: AllowedPath,
  to: AllowedPath,
): Promise<Copyable> {
  const { policy, overlay, job } = context;
  const skip: string[] = [];
  const skipped: AllowedPath[] = [];
  const clone = async (
    node: OverlayNode,
    source: AllowedPath,
    target: AllowedPath,
    prefix: string,
  ): Promise<OverlayNode> => {
    if (node.kind !== "dir") return { ...node };
    await job.yieldIfDue();
    const folder = newNode({ name: node.name, kind: "dir", mode: node.mode });
    for (const entry of overlay.entries(node, from.real)) {
      const [inner, copy] = [source, target].map((parent) => policy.child(parent, entry.name, entry.kind === "dir"));
      if (entry.kind !== "other" && policy.permits(inner, "read") && policy.permits(copy, "append")) {
        overlay.adopt(folder, to.real, await clone(entry, inner, copy, `${prefix}${entry.name}/`));
        continue;
      }
      skip.push(prefix + entry.name);
      if (policy.permits(inner, "list")) skipped.push(inner);
    }
    return folder;
  };
  return { node: await clone(top, from, to, ""), skip, skipped };
}
