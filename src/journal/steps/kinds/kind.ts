import { ToolError } from "../../../base/errors.ts";
import type { AllowedPath } from "../../../disk/allowed_path.ts";
import { rename } from "../../../disk/changing/files.ts";
import { type Kind, stat } from "../../../disk/reading.ts";
import { pathsOf } from "../../../policy/paths.ts";
import { changedMeanwhile, digestOnDisk, type StepContext, type StepRun } from "../step_context.ts";
import type { Step, StepOf } from "../steps.ts";

/** A step takes away its source, and makes or rewrites its target. It may have either, or both. */
export type End = "source" | "target";

/** A step's checked paths. Each end comes with its temporary name: see `PlacedStep`. */
export type StepPaths<Ends extends End> = Record<Ends | { source: "parked"; target: "temp" }[Ends], AllowedPath>;

/** "untouched": the step had not run, or was reverted before. "left": someone else has changed the path since. */
export type Reverted = "untouched" | "put back" | "left";

/** All that the journal does with one kind of step. Its methods get paths only for the ends that `ends` names. */
export interface StepKind<Op extends Step["op"], Ends extends End> {
  /** Recovery derives the temporary names from these, so they are part of the store's format. */
  ends(step: StepOf<Op>, inTrash: (id: string) => string): Record<Ends, string>;
  /** Throws if the disk is not as the plan found it. It changes nothing. */
  check(step: StepOf<Op>, at: StepPaths<Ends>, run: StepRun): void | Promise<void>;
  /** Does the step and reads it back. Gives "parked" if the source is left under its temporary name. */
  apply(step: StepOf<Op>, at: StepPaths<Ends>, run: StepRun): void | Promise<"parked" | void>;
  /** Undoes a step that ran wholly, partly or not at all. It is idempotent, and replaces only what the step wrote. */
  revert(step: StepOf<Op>, at: StepPaths<Ends>, run: StepRun): Reverted | Promise<Reverted>;
}

export const pathAsTarget = ({ path }: Step): { target: string } => ({ target: path });

/** Throws CONFLICT unless one of `kinds` is at `path`. Undefined stands for nothing. */
export function requireKind(path: AllowedPath, ...kinds: (Kind | undefined)[]): void {
  if (!kinds.includes(stat(path)?.kind)) throw changedMeanwhile(path);
}

export function requirePresent(path: AllowedPath): void {
  if (!stat(path)) throw changedMeanwhile(path);
}

export function requireAbsent(path: AllowedPath): void {
  requireKind(path, undefined);
}

export function requireReadBack(path: AllowedPath, isAsWritten: boolean): void {
  if (isAsWritten) return;
  const message = `${path.shown} did not read back as it was written.`;
  throw new ToolError("IO", message, "Another program may be changing it. Look at it again, then retry.");
}

/** Renames without replacing anything. If `to` is taken, that is CONFLICT. */
export function renameIfFree(from: AllowedPath, to: AllowedPath): Promise<void> {
  return rename(from, to, () => requireAbsent(to));
}

/** Renames a finished copy back to its temporary name, unless someone has changed it since. */
export async function withdrawCopy(
  { target, temp }: StepPaths<"target">,
  digest: () => string | Promise<string>,
  context: StepContext,
): Promise<Reverted> {
  if (stat(temp) || !stat(target)) return "untouched";
  if (await digestOnDisk(target, context) !== await digest()) return "left";
  await rename(target, temp);
  return "put back";
}

/** Gives a parked entry its name back. If that is taken, the entry becomes NAME.recovered-N. */
export async function unpark(
  parked: AllowedPath,
  home: AllowedPath,
  { paths, policy }: StepContext,
): Promise<Reverted> {
  if (!stat(parked)) return "untouched";
  const { basename, dirname, join } = pathsOf(policy.machine);
  const hasFolder = stat(policy.parent(home) ?? home)?.kind === "dir";
  const name = hasFolder ? home.real : join(dirname(parked.real), basename(home.real));
  let place = paths.ofStep(name);
  for (let number = 1; stat(place); number++) place = paths.ofStep(`${name}.recovered-${number}`);
  await renameIfFree(parked, place);
  return place.real === home.real ? "put back" : "left";
}
