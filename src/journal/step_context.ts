import type { AllowedPath } from "../disk/allowed_path.ts";
import { readBytes, stat } from "../disk/reading.ts";
import { ToolError } from "../errors.ts";
import type { Job } from "../job.ts";
import type { BrokerService } from "../messages.ts";
import type { JournalPaths } from "../policy/journal_paths.ts";
import type { Policy } from "../policy/policy.ts";
import { sha256 } from "../text/hash.ts";
import type { PlacedStep } from "./layout.ts";
import { nodeOnDisk, Overlay } from "./overlay.ts";
import type { Content, StepOf } from "./steps.ts";

/** What applying and reverting steps need. */
export interface StepContext {
  policy: Policy;
  paths: JournalPaths;
  broker: Pick<BrokerService, "symlink">;
  job: Job;
  bytesOf(content: Content): Uint8Array;
}

/** A step's paths, checked just now. Each is set for the kinds of step that `layOut` gives it to. */
export type StepPaths = Record<"source" | "target" | "temp" | "parked", AllowedPath>;

export function checkedPaths({ source, target, temp, parked }: PlacedStep, { paths }: StepContext): StepPaths {
  const named = Object.entries({ source, target, temp, parked });
  return Object.fromEntries(named.map(([role, path]) => [role, path && paths.ofStep(path)])) as StepPaths;
}

export function digestOnDisk(path: AllowedPath, { policy, paths, job }: StepContext): Promise<string> {
  return new Overlay(policy, paths.inStore("trash")).digest(nodeOnDisk(path), path.real, job);
}

/** Whether a file is as it was before the step cut it. */
export function endsWithTail(path: AllowedPath, { length, tail }: StepOf<"truncate">): boolean {
  return stat(path)?.size === length + tail.size && sha256(readBytes(path, length, tail.size)) === tail.hash;
}

export function changedMeanwhile(path: AllowedPath): ToolError {
  return new ToolError(
    "CONFLICT",
    `Another program changed ${path.shown} during the call.`,
    "Look at it again, then retry.",
  );
}
