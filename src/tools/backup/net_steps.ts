import { Buffer } from "node:buffer";
import type { FileDiff } from "../../history/mod.ts";
import { contentOf, type Step } from "../../journal/steps/steps.ts";

export interface NetSteps {
  steps: Step[];
  /** By hash. */
  contents: Map<string, Uint8Array>;
  /** The steps that stand for an edit made outside. */
  outside: Set<Step>;
}

/** The shortest steps that have the effect of `diffs`, so that a span is shown the way that a change is. */
export function netSteps(diffs: readonly FileDiff[]): NetSteps {
  const net: NetSteps = { steps: [], contents: new Map(), outside: new Set() };
  for (const diff of diffs) {
    const steps = stepsFor(diff, net.contents);
    net.steps.push(...steps);
    if (diff.by === "outside") steps.forEach((step) => net.outside.add(step));
  }
  return net;
}

function stepsFor(
  { before, after, isMoved, offset, missing, trashId }: FileDiff,
  contents: NetSteps["contents"],
): Step[] {
  const [old, now] = [before, after].map((version) => {
    if (version?.kind !== "file" || !version.bytes) return undefined;
    const content = contentOf(version.bytes);
    contents.set(content.hash, version.bytes);
    return content;
  });
  const { real: path, kind, mode = 0, bytes } = (after ?? before)!;
  if (!after) {
    if (old) return [{ op: "unlink", path, before: old, mode }];
    if (trashId) return [{ op: "trash", path, id: trashId }];
    return [kind === "dir" && !missing ? { op: "rmdir", path, mode } : { op: "erase", path }];
  }
  if (!before) {
    if (kind === "link" && bytes) return [{ op: "symlink", path, target: Buffer.from(bytes).toString() }];
    if (now) return [{ op: "write", path, after: now }];
    return [kind === "dir" ? { op: "mkdir", path } : { op: "untrash", path, id: "" }];
  }
  const steps: Step[] = isMoved ? [{ op: "move", path: before.real, to: path }] : [];
  if (old && now && old.hash !== now.hash) {
    if (!offset) steps.push({ op: "write", path, before: old, after: now });
    if (offset && old.size > 0) steps.push({ op: "truncate", path, length: offset, tail: old });
    if (offset && now.size > 0) steps.push({ op: "append", path, length: offset, tail: now });
  }
  if (before.mode !== undefined && after.mode !== undefined && before.mode !== after.mode) {
    steps.push({ op: "chmod", path, before: before.mode, after: after.mode });
  }
  return steps;
}
