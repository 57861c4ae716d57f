import { ToolError } from "../../base/errors.ts";
import type { AllowedPath } from "../../disk/allowed_path.ts";
import { copyTree } from "../../disk/changing/copy.ts";
import * as files from "../../disk/changing/files.ts";
import { makeFolder, requireRemovable } from "../../disk/changing/folders.ts";
import { isCrossDevice } from "../../disk/failure.ts";
import { type Kind, list, readBytes, stat } from "../../disk/reading.ts";
import { sha256 } from "../../text/hash.ts";
import {
  changedMeanwhile,
  cutTail,
  digestOnDisk,
  endsWithTail,
  replaceIfUnchanged,
  staysFree,
  type StepContext,
  type StepPaths,
  type StepRun,
} from "./step_context.ts";
import type { Step } from "./steps.ts";

const TRASH_ACROSS_DEVICES = { files: 10_000, bytes: 1024 ** 3 };

/** Throws if the disk is not as the plan found it. It changes nothing, so a step that fails here needs no reverting. */
export async function checkStep(
  step: Step,
  { source, target }: StepPaths,
  context: StepContext,
  { mayHaveGrown }: { mayHaveGrown: boolean },
): Promise<void> {
  const { bytesOf, paths, job } = context;
  const require = (path: AllowedPath, holds: boolean): void => {
    if (!holds) throw changedMeanwhile(path);
  };
  const is = (path: AllowedPath, kind: Kind | undefined): boolean => stat(path)?.kind === kind;
  if (source) require(source, !is(source, undefined));
  switch (step.op) {
    case "write": {
      if (!step.before) return require(target, is(target, undefined));
      require(target, is(target, "file"));
      await files.requireWritable(target);
      // An earlier step may have written the same bytes through another hard link.
      return require(target, [step.before, step.after].some((content) => files.holds(target, bytesOf(content))));
    }
    case "unlink":
      return require(source, is(source, "file") && files.holds(source, bytesOf(step.before)));
    case "append":
    case "truncate":
      require(target, is(target, "file"));
      await files.requireWritable(target);
      if (step.op === "append") return require(target, mayHaveGrown || stat(target)?.size === step.length);
      return require(target, endsWithTail(target, step));
    case "mkdir":
      return require(target, is(target, undefined) || is(target, "dir"));
    case "rmdir":
      return require(source, is(source, "dir") && list(source).length === 0);
    case "chmod":
      return require(target, is(target, "file") || is(target, "dir"));
    case "erase":
      return await requireRemovable(source, paths.inStore("lock"), job);
    case "trash":
      if (step.digest !== undefined) require(source, await digestOnDisk(source, context) === step.digest);
      return require(target, is(target, undefined));
    case "respell":
      return;
    default:
      return require(target, is(target, undefined));
  }
}

/** Does one step and reads it back. Resolves to true if it left something parked. An append's `length` is corrected. */
export async function applyStep(step: Step, at: StepPaths, context: StepRun): Promise<boolean> {
  const { source, target, temp, parked } = at;
  const verify = (holds: boolean): false => {
    if (holds) return false;
    const message = `${target.shown} did not read back as it was written.`;
    throw new ToolError("IO", message, "Another program may be changing it. Look at it again, then retry.");
  };
  switch (step.op) {
    case "write": {
      const bytes = context.bytesOf(step.after);
      if (step.before) await replaceIfUnchanged(at, bytes, [context.bytesOf(step.before), bytes], context);
      else await files.createFile(target, temp, bytes, { mode: step.mode, recheck: staysFree(target) });
      return verify(files.holds(target, bytes));
    }
    case "append":
      step.length = await files.append(target, context.bytesOf(step.tail));
      return verify(sha256(readBytes(target, step.length, step.tail.size)) === step.tail.hash);
    case "truncate":
      await cutTail(target, step.length, step.tail.size);
      return verify(stat(target)?.size === step.length);
    case "mkdir":
      makeFolder(target);
      if (step.mode !== undefined) files.setMode(target, step.mode);
      return verify(stat(target)?.kind === "dir");
    case "copy":
      await copyTree(context.paths.ofStep(step.from), temp, { ...context, skip: new Set(step.skip) });
      if (await digestOnDisk(temp, context) !== step.digest) throw changedMeanwhile(context.paths.ofStep(step.from));
      await files.rename(temp, target, staysFree(target));
      return false;
    case "symlink":
      await context.broker.symlink({ path: target.real, target: step.target, toFolder: false });
      return verify(stat(target)?.kind === "link");
    case "chmod":
      files.setMode(target, step.after);
      return false;
    case "respell":
      // Some volumes take a rename to another letter case for a rename to the same name, and do nothing.
      await files.rename(source, temp);
      await files.rename(temp, target);
      return verify(stat(target) !== undefined);
    case "unlink":
    case "rmdir":
    case "erase":
      await files.rename(source, parked);
      return true;
    default:
      return await move(step, at, context) || verify(stat(target) !== undefined);
  }
}

async function move(step: Step, { source, target, temp, parked }: StepPaths, context: StepContext): Promise<boolean> {
  try {
    await files.rename(source, target);
    return false;
  } catch (error) {
    if (!isCrossDevice(error)) throw error;
  }
  if (step.op === "trash") await requireTrashable(source, context);
  await requireRemovable(source, context.paths.inStore("lock"), context.job);
  await copyTree(source, temp, { ...context, asMove: true });
  if (await digestOnDisk(temp, context) !== await digestOnDisk(source, context)) throw changedMeanwhile(source);
  await files.rename(source, parked);
  await files.rename(temp, target, staysFree(target));
  return true;
}

async function requireTrashable(top: AllowedPath, { policy, job }: StepContext): Promise<void> {
  let [count, bytes] = [0, 0];
  for (const pending = [top]; pending.length > 0;) {
    await job.yieldIfDue();
    const path = pending.pop()!;
    const facts = stat(path);
    if (facts?.kind === "dir") { for (const { name } of list(path)) pending.push(policy.child(path, name, false)); }
    else if (++count > TRASH_ACROSS_DEVICES.files || (bytes += facts?.size ?? 0) > TRASH_ACROSS_DEVICES.bytes) {
      throw new ToolError(
        "TOO_LARGE",
        `${top.shown} holds over 10,000 files or 1 GB, and the trash is on another disk.`,
        "Delete it with permanent: true, which cannot be undone.",
      );
    }
  }
}
