import { ToolError } from "../../base/errors.ts";
import type { AllowedPath } from "../../disk/allowed_path.ts";
import type { ReplaceOptions } from "../../disk/changing/files.ts";
import type { Bytes } from "../../disk/stored_bytes.ts";
import type { JournalPaths } from "../../policy/journal_paths.ts";
import type { Policy } from "../../policy/policy.ts";
import type { BrokerService } from "../../threads/broker_messages.ts";
import type { Job } from "../../threads/job.ts";
import { nodeOnDisk, Overlay } from "../plan/overlay.ts";
import type { Content } from "./steps.ts";

/** What all the steps of a change share. */
export interface StepContext {
  policy: Policy;
  paths: JournalPaths;
  broker: Pick<BrokerService, "symlink" | "copyAttributes">;
  job: Job;
  bytesOf(content: Content): Uint8Array;
  /** For the contents of a write, which may be too large to hold. */
  open(content: Content): Bytes;
}

/** What one step needs beyond that. */
export interface StepRun extends StepContext, Pick<ReplaceOptions, "inPlace" | "alsoInPlace"> {
  /** Whether an append may follow what another program has appended since the plan. */
  mayHaveGrown?: boolean;
  /** Whether the step's own write in place may have been cut short. */
  mayBeTorn?: boolean;
  isKept(content: Content): boolean;
}

export function digestOnDisk(path: AllowedPath, { policy, paths, job }: StepContext): Promise<string> {
  return new Overlay(policy, paths.inStore("trash")).digest(nodeOnDisk(path), path.real, job);
}

export function changedMeanwhile(path: AllowedPath): ToolError {
  return new ToolError(
    "CONFLICT",
    `Another program changed ${path.shown} during the call.`,
    "Look at it again, then retry.",
  );
}
