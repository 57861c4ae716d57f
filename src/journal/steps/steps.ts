// The steps that a change is made of. They are stored as JSON, so this file is part of the store's format.
import type { Machine } from "../../base/machine.ts";
import { isInside } from "../../policy/paths.ts";
import { sha256 } from "../../text/hash.ts";

/** Some bytes, by their SHA-256. */
export interface Content {
  hash: string;
  size: number;
}

export function contentOf(bytes: Uint8Array): Content {
  return { hash: sha256(bytes), size: bytes.length };
}

export interface WriteStep {
  op: "write";
  path: string;
  /** Absent if the step makes the file. */
  before?: Content;
  after: Content;
  /** For a new file. Absent leaves it to the umask. */
  mode?: number;
  /** "whole": the caller sent the full new content. "bak": the copy that --bak leaves. */
  role?: "whole" | "bak";
  /** The encoding that the caller named, so that a diff reads the bytes the same way. */
  encoding?: string;
}

/** Paths are real and absolute. A `length` is the file's size without the tail that the step adds or cuts. */
export type Step =
  | WriteStep
  | { op: "unlink"; path: string; before: Content; mode: number }
  | { op: "append"; path: string; length: number; tail: Content }
  | { op: "truncate"; path: string; length: number; tail: Content }
  | { op: "mkdir"; path: string; mode?: number }
  | { op: "rmdir"; path: string; mode: number }
  | { op: "move"; path: string; to: string }
  | { op: "respell"; path: string; to: string }
  | { op: "copy"; path: string; from: string; skip: string[]; digest: string }
  /** With `digest`, it is CONFLICT if the entry has changed since the plan looked. */
  | { op: "trash"; path: string; id: string; digest?: string }
  /** `digest` tells later whether someone has changed what came back. Format 1 and large trees have none. */
  | { op: "untrash"; path: string; id: string; digest?: string }
  | { op: "erase"; path: string }
  | { op: "symlink"; path: string; target: string }
  | { op: "chmod"; path: string; before: number; after: number };

export type StepOf<Op extends Step["op"]> = Extract<Step, { op: Op }>;

/** The paths in the roots that a step changes. */
export function changedPaths(step: Step): string[] {
  return "to" in step ? [step.path, step.to] : [step.path];
}

/** The contents that history keeps for some steps, each once. */
export function distinctContents(steps: readonly Step[]): Content[] {
  return [...new Map(steps.flatMap(keptContents).map((content) => [content.hash, content])).values()];
}

/** The contents that history keeps for a step. Format 1 kept nothing of an append. */
export function keptContents(step: Step): Content[] {
  switch (step.op) {
    case "write":
      return step.before ? [step.before, step.after] : [step.after];
    case "unlink":
      return [step.before];
    case "append":
    case "truncate":
      return [step.tail];
    default:
      return [];
  }
}

/** Whether the step takes away something that was there, other than by editing it. */
export function isDestructive(step: Step): boolean {
  if (step.op === "write") return step.role === "whole" && step.before !== undefined;
  return ["unlink", "truncate", "trash", "erase"].includes(step.op);
}

/** The steps to list in a result: all but .bak copies, and parent folders that were made or removed along the way. */
export function worthShowing(steps: readonly Step[], machine: Machine): readonly Step[] {
  const holds = ({ path }: Step, other?: string): boolean => other !== undefined && isInside(path, other, machine);
  return steps.filter((step, index) => {
    if (step.op === "mkdir") return !holds(step, steps[index + 1] && changedPaths(steps[index + 1]).at(-1));
    if (step.op === "rmdir") return !holds(step, steps[index - 1]?.path);
    return step.op !== "write" || step.role !== "bak";
  });
}
