import { ToolError } from "../../base/errors.ts";
import { bestEffort } from "../../base/log.ts";
import type { AllowedPath } from "../../disk/allowed_path.ts";
import { holds, replaceFile, type ReplaceOptions, writeAt } from "../../disk/changing/files.ts";
import { readBytes, stat } from "../../disk/reading.ts";
import type { JournalPaths } from "../../policy/journal_paths.ts";
import type { Policy } from "../../policy/policy.ts";
import { sha256 } from "../../text/hash.ts";
import type { BrokerService } from "../../threads/broker_messages.ts";
import type { Job } from "../../threads/job.ts";
import { nodeOnDisk, Overlay } from "../plan/overlay.ts";
import type { PlacedStep } from "./layout.ts";
import type { Content, StepOf } from "./steps.ts";

/** What applying and reverting steps need. */
export interface StepContext {
  policy: Policy;
  paths: JournalPaths;
  broker: Pick<BrokerService, "symlink" | "copyAttributes">;
  job: Job;
  bytesOf(content: Content): Uint8Array;
}

/** What one step needs beyond that. */
export interface StepRun extends StepContext, Pick<ReplaceOptions, "inPlace" | "alsoInPlace"> {}

/** Replaces a file's bytes, unless it stops holding one of `expected` first. That is CONFLICT. */
export function replaceIfUnchanged(
  { target, temp }: StepPaths,
  bytes: Uint8Array,
  expected: Uint8Array[],
  { broker, inPlace, alsoInPlace }: StepRun,
): Promise<void> {
  const recheck = (): void => {
    const before = stat(target);
    const holdsExpected = before?.kind === "file" && expected.some((old) => holds(target, old));
    // Comparing a large file takes long enough for a save to land behind the reader.
    const after = stat(target);
    const isSteady = after?.size === before?.size && after?.modified?.getTime() === before?.modified?.getTime();
    if (!holdsExpected || !isSteady) throw changedMeanwhile(target);
  };
  const keepAccess = async (): Promise<boolean> =>
    await bestEffort("copy a file's ACL", () => broker.copyAttributes({ from: target.real, to: temp.real })) ?? false;
  return replaceFile(target, temp, bytes, { recheck, keepAccess, inPlace, alsoInPlace });
}

/** Cuts `size` bytes off a file, unless it has grown past them. That is CONFLICT. */
export function cutTail(path: AllowedPath, length: number, size: number): Promise<void> {
  return writeAt(path, length, new Uint8Array(), () => {
    if (stat(path)?.size !== length + size) throw changedMeanwhile(path);
  });
}

/** A `recheck` for a rename that must replace nothing. */
export function staysFree(path: AllowedPath): () => void {
  return () => {
    if (stat(path)) throw changedMeanwhile(path);
  };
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

/** Whether a file ends with the tail that the step adds or cuts, in its place. */
export function endsWithTail(path: AllowedPath, { length, tail }: StepOf<"append" | "truncate">): boolean {
  return stat(path)?.size === length + tail.size && sha256(readBytes(path, length, tail.size)) === tail.hash;
}

export function changedMeanwhile(path: AllowedPath): ToolError {
  return new ToolError(
    "CONFLICT",
    `Another program changed ${path.shown} during the call.`,
    "Look at it again, then retry.",
  );
}
