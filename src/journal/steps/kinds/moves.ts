// The steps that move an entry: within the roots, or to or from the trash.
import { ToolError } from "../../../base/errors.ts";
import { LIMITS } from "../../../base/limits.ts";
import type { AllowedPath } from "../../../disk/allowed_path.ts";
import { copyTree } from "../../../disk/changing/copy.ts";
import { rename } from "../../../disk/changing/files.ts";
import { removeTree, requireRemovable } from "../../../disk/changing/folders.ts";
import { isCrossDevice } from "../../../disk/failure.ts";
import { list, stat } from "../../../disk/reading.ts";
import { pathsOf } from "../../../policy/paths.ts";
import { changedMeanwhile, digestOnDisk, type StepContext } from "../step_context.ts";
import type { Step } from "../steps.ts";
import {
  type End,
  renameIfFree,
  requireAbsent,
  requirePresent,
  requireReadBack,
  type Reverted,
  type StepKind,
  type StepPaths,
  unpark,
  withdrawCopy,
} from "./kind.ts";

const TRASH_ACROSS_DEVICES = { files: 10_000, bytes: 1024 ** 3 };

export const move: StepKind<"move", End> = {
  ends: ({ path, to }) => ({ source: path, target: to }),
  check: checkMove,
  apply: applyMove,
  revert: revertMove,
};

export const trash: StepKind<"trash", End> = {
  ends: ({ path, id }, inTrash) => ({ source: path, target: inTrash(id) }),
  async check({ digest }, { source, target }, run) {
    requirePresent(source);
    if (digest !== undefined && await digestOnDisk(source, run) !== digest) throw changedMeanwhile(source);
    requireAbsent(target);
  },
  apply: applyMove,
  revert: revertMove,
};

export const untrash: StepKind<"untrash", End> = {
  ends: ({ path, id }, inTrash) => ({ source: inTrash(id), target: path }),
  check: checkMove,
  apply: applyMove,
  async revert(step, at, run) {
    const isRestored = step.digest !== undefined && !stat(at.source) && !stat(at.parked) && stat(at.target);
    if (isRestored && await digestOnDisk(at.target, run) !== step.digest) return "left";
    return await revertMove(step, at, run);
  },
};

/** A rename that changes only letter case. It goes by way of a temporary name, as some volumes would do nothing. */
export const respell: StepKind<"respell", End> = {
  ends: ({ path, to }) => ({ source: path, target: to }),
  check: (_, { source }) => requirePresent(source),
  async apply(_, { source, target, temp }) {
    await rename(source, temp);
    await rename(temp, target);
    requireReadBack(target, stat(target) !== undefined);
  },
  async revert(_, { source, target, temp }, run) {
    // Where letter case does not count, only a listing tells which spelling a name has.
    const name = pathsOf(run.policy.machine).basename(target.real);
    if (list(run.policy.parent(target)!).some((entry) => entry.name === name)) await rename(target, temp);
    return await unpark(temp, source, run);
  },
};

function checkMove(_: Step, { source, target }: StepPaths<End>): void {
  requirePresent(source);
  requireAbsent(target);
}

/** One rename, or across disks a copy, after which the source is parked. */
async function applyMove(step: Step, at: StepPaths<End>, context: StepContext): Promise<"parked" | void> {
  const { source, target, temp, parked } = at;
  try {
    await rename(source, target);
    return requireReadBack(target, stat(target) !== undefined);
  } catch (error) {
    if (!isCrossDevice(error)) throw error;
  }
  if (step.op === "trash") await requireTrashable(source, context);
  await requireRemovable(source, context.paths.inStore("lock"), context.job);
  await copyTree(source, temp, { ...context, asMove: true });
  if (await digestOnDisk(temp, context) !== await digestOnDisk(source, context)) throw changedMeanwhile(source);
  await rename(source, parked);
  await renameIfFree(temp, target);
  return "parked";
}

async function revertMove(_: Step, at: StepPaths<End>, context: StepContext): Promise<Reverted> {
  const { source, target, temp, parked } = at;
  let reverted: Reverted = stat(source) && !stat(target) ? "untouched" : "left";
  if (stat(parked)) {
    const copy = await withdrawCopy(at, () => digestOnDisk(parked, context), context);
    const original = await unpark(parked, source, context);
    reverted = copy === "left" ? copy : original;
  } else if (stat(target) && !stat(source)) {
    await renameIfFree(target, source);
    reverted = "put back";
  }
  await removeTree(temp);
  return reverted;
}

async function requireTrashable(top: AllowedPath, { policy, job }: StepContext): Promise<void> {
  let [count, bytes] = [0, 0];
  for (const pending = [top]; pending.length > 0;) {
    await job.yieldIfDue();
    const path = pending.pop()!;
    const info = stat(path);
    if (info?.kind === "dir") {
      for (const { name } of list(path)) pending.push(policy.child(path, name, false));
      continue;
    }
    count++;
    bytes += info?.size ?? 0;
    if (count > TRASH_ACROSS_DEVICES.files || bytes > TRASH_ACROSS_DEVICES.bytes) {
      const message =
        `${top.shown} holds over ${LIMITS.rewrittenFiles.text} or ${LIMITS.changeContents.text}, and the trash is on another disk.`;
      throw new ToolError("TOO_LARGE", message, "Delete it with permanent: true, which cannot be undone.");
    }
  }
}
