// Takes back a step that may have run wholly, partly or not at all. Running it twice does no harm.
import { Buffer } from "node:buffer";
import type { AllowedPath } from "../disk/allowed_path.ts";
import * as files from "../disk/changing/files.ts";
import { removeEntry, removeTree } from "../disk/changing/folders.ts";
import { list, readBytes, readLink, stat } from "../disk/reading.ts";
import { pathsOf } from "../policy/paths.ts";
import { MAX_EDITED_BYTES } from "./plan_view.ts";
import { digestOnDisk, endsWithTail, type StepContext, type StepPaths } from "./step_context.ts";
import { contentOf, type Step, type StepOf } from "./steps.ts";

export interface RevertContext extends StepContext {
  /** Puts bytes that belong to neither side into history, as a step that replaces them. */
  salvage(step: Step, found: Uint8Array): Promise<void>;
  /** The step failed in this process a moment ago. Its own half-written bytes need no salvage, nor room in the store. */
  justFailed: boolean;
}

export async function revertStep(step: Step, at: StepPaths, context: RevertContext): Promise<void> {
  const { source, target, temp, parked } = at;
  switch (step.op) {
    case "write":
      await removeTree(temp);
      return await revertWrite(step, at, context);
    case "append":
      return await cutTail(step, target, context);
    case "truncate":
      if (endsWithTail(target, step)) return;
      await cutTail(step, target, context);
      if (stat(target)?.size !== step.length) return;
      return await files.append(target, context.bytesOf(step.tail));
    case "mkdir":
      if (stat(target)?.kind === "dir" && list(target).length === 0) await removeEntry(target);
      return;
    case "symlink":
      if (stat(target)?.kind === "link" && readLink(target) === step.target) await removeEntry(target);
      return;
    case "chmod":
      if (stat(target) && stat(target)?.kind !== "link") files.setMode(target, step.before);
      return;
    case "copy":
      await withdrawCopy(at, () => Promise.resolve(step.digest), context);
      return await removeTree(temp);
    case "respell":
      if (isListed(target, context)) await files.rename(target, temp);
      return await bringBack(temp, source, context);
    case "unlink":
    case "rmdir":
    case "erase":
      return await bringBack(parked, source, context);
    default:
      if (stat(parked)) {
        await withdrawCopy(at, () => digestOnDisk(parked, context), context);
        await bringBack(parked, source, context);
      } else if (stat(target) && !stat(source)) await files.rename(target, source);
      return await removeTree(temp);
  }
}

async function revertWrite(step: StepOf<"write">, { target, temp }: StepPaths, context: RevertContext): Promise<void> {
  const facts = stat(target);
  if (
    facts && (facts.kind !== "file" || facts.size > Math.max(MAX_EDITED_BYTES, step.after.size, step.before?.size ?? 0))
  ) {
    await setAside(target, context);
  } else if (facts) {
    const bytes = readBytes(target);
    const before = contentOf(bytes);
    if (before.hash === step.before?.hash) return;
    if (before.hash !== step.after.hash && !isOwnHalfWrite(bytes, step, context)) {
      const { path } = step;
      const replacing: Step = step.before
        ? { op: "write", path, before, after: step.before }
        : { op: "unlink", path, before, mode: facts.mode };
      await context.salvage(replacing, bytes);
    }
    if (!step.before) return await removeEntry(target);
    const old = context.bytesOf(step.before);
    // A full disk has no room for a second copy, but the file still has its own.
    return await files.replaceFile(target, temp, old).catch(() => files.writeAt(target, 0, old));
  }
  if (step.before) await files.createFile(target, temp, context.bytesOf(step.before));
}

/** Whether `found` is the start of the new bytes, written in place over the old. */
function isOwnHalfWrite(found: Uint8Array, step: StepOf<"write">, { justFailed, bytesOf }: RevertContext): boolean {
  if (!justFailed || !step.before) return false;
  const written = sharedStart(found, bytesOf(step.after));
  return Buffer.compare(found.subarray(written), bytesOf(step.before).subarray(written)) === 0;
}

function sharedStart(found: Uint8Array, wanted: Uint8Array): number {
  let length = 0;
  while (length < found.length && found[length] === wanted[length]) length++;
  return length;
}

/** A file that has since grown by more than history can hold is left as it is. */
async function cutTail(
  step: StepOf<"append" | "truncate">,
  target: AllowedPath,
  context: RevertContext,
): Promise<void> {
  const facts = stat(target);
  const extra = facts?.kind === "file" ? facts.size - step.length : 0;
  if (extra <= 0 || extra > step.tail.size + MAX_EDITED_BYTES) return;
  const bytes = readBytes(target, step.length);
  const tail = contentOf(bytes);
  const isOwnPart = context.justFailed && sharedStart(bytes, context.bytesOf(step.tail)) === bytes.length;
  if (tail.hash !== step.tail.hash && !isOwnPart) {
    await context.salvage({ op: "truncate", path: step.path, length: step.length, tail }, bytes);
  }
  await files.writeAt(target, step.length, new Uint8Array());
}

/** Takes a finished copy back to its temporary name, unless someone has changed it since. */
async function withdrawCopy(
  { target, temp }: StepPaths,
  digest: () => Promise<string>,
  context: StepContext,
): Promise<void> {
  if (stat(temp) || !stat(target)) return;
  if (await digestOnDisk(target, context) === await digest()) await files.rename(target, temp);
  else await setAside(target, context);
}

async function bringBack(held: AllowedPath, home: AllowedPath, context: StepContext): Promise<void> {
  if (!stat(held)) return;
  if (stat(home)) await setAside(home, context);
  await files.rename(held, home);
}

/** Keeps, under a name that shows, something in the way that cannot go into history. */
async function setAside(path: AllowedPath, { paths }: StepContext): Promise<void> {
  for (let number = 1;; number++) {
    const aside = paths.ofStep(`${path.real}.recovered-${number}`);
    if (!stat(aside)) return await files.rename(path, aside);
  }
}

/** Where letter case does not count, only a listing tells which spelling a name has. */
function isListed(path: AllowedPath, { policy }: StepContext): boolean {
  const name = pathsOf(policy.machine).basename(path.real);
  return list(policy.parent(path)!).some((entry) => entry.name === name);
}
