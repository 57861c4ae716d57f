// Takes back a step that may have run wholly, partly or not at all. Running it twice does no harm.
// It replaces only what the step itself wrote. Anything else is someone's work, and is left.
import { Buffer } from "node:buffer";
import type { AllowedPath } from "../../disk/allowed_path.ts";
import * as files from "../../disk/changing/files.ts";
import { removeEntry, removeTree } from "../../disk/changing/folders.ts";
import { list, readBytes, readLink, stat } from "../../disk/reading.ts";
import { pathsOf } from "../../policy/paths.ts";
import { sha256 } from "../../text/hash.ts";
import {
  cutTail,
  digestOnDisk,
  endsWithTail,
  replaceIfUnchanged,
  staysFree,
  type StepContext,
  type StepPaths,
  type StepRun,
} from "./step_context.ts";
import type { Content, Step, StepOf } from "./steps.ts";

/** "untouched": the step had not run, or was taken back before. */
export type Reverted = "untouched" | "put back" | "left";

export interface RevertRun extends StepRun {
  /** Whether our own write in place may have been cut short. */
  mayBeTorn: boolean;
  isKept(content: Content): boolean;
}

export async function revertStep(step: Step, at: StepPaths, context: RevertRun): Promise<Reverted> {
  const { source, target, temp, parked } = at;
  switch (step.op) {
    case "write":
      await removeTree(temp);
      return await revertWrite(step, at, context);
    case "append":
      return await revertAppend(step, target, context);
    case "truncate":
      return await revertTruncate(step, target, context);
    case "mkdir":
      if (stat(target)?.kind === "dir" && list(target).length === 0) await removeEntry(target);
      return "untouched";
    case "symlink":
      if (stat(target)?.kind !== "link" || readLink(target) !== step.target) return stat(target) ? "left" : "untouched";
      await removeEntry(target);
      return "put back";
    case "chmod":
      return revertChmod(step, target);
    case "copy": {
      const outcome = await withdrawCopy(at, () => Promise.resolve(step.digest), context);
      await removeTree(temp);
      return outcome;
    }
    case "respell":
      if (isListed(target, context)) await files.rename(target, temp);
      return await bringBack(temp, source, context);
    case "unlink":
    case "rmdir":
    case "erase":
      return await bringBack(parked, source, context);
    case "move":
    case "trash":
      return await revertMove(at, context);
    case "untrash": {
      const isOut = step.digest !== undefined && !stat(source) && !stat(parked) && stat(target);
      if (isOut && await digestOnDisk(target, context) !== step.digest) return "left";
      return await revertMove(at, context);
    }
  }
}

/** Tidies up after a step that is not to be taken back. What it had parked still comes out, so that nothing is lost. */
export async function abandonStep(
  step: Step,
  { source, temp, parked }: StepPaths,
  context: StepContext,
): Promise<Reverted> {
  if (step.op === "respell") await bringBack(temp, source, context);
  if (parked) await bringBack(parked, source, context);
  if (temp) await removeTree(temp);
  return step.op === "mkdir" ? "untouched" : "left";
}

async function revertWrite(step: StepOf<"write">, at: StepPaths, context: RevertRun): Promise<Reverted> {
  const { before, after } = step;
  const facts = stat(at.target);
  if (!facts) return before ? "left" : "untouched";
  if (facts.kind !== "file" || facts.size > Math.max(after.size, before?.size ?? 0)) return "left";
  const found = readBytes(at.target);
  const hash = sha256(found);
  if (hash === before?.hash) return "untouched";
  if (!before) {
    if (hash !== after.hash) return "left";
    await removeEntry(at.target);
    return "put back";
  }
  const old = context.bytesOf(before);
  if (hash !== after.hash && !(context.mayBeTorn && isMixOf(found, old, context.bytesOf(after)))) return "left";
  await replaceIfUnchanged(at, old, [found], context);
  return "put back";
}

/** Whether each byte comes from the same place in one of two versions. Past the shorter, a power cut can leave zeros. */
function isMixOf(found: Uint8Array, a: Uint8Array, b: Uint8Array): boolean {
  const shorter = Math.min(a.length, b.length);
  return found.length >= shorter &&
    found.every((byte, index) => byte === a[index] || byte === b[index] || (byte === 0 && index >= shorter));
}

async function revertAppend(step: StepOf<"append">, target: AllowedPath, context: RevertRun): Promise<Reverted> {
  const written = endsWithTail(target, step) ? step.tail.size : writtenOfTail(step, target, context);
  if (written === undefined) return "left";
  if (written === 0) return "untouched";
  await cutTail(target, step.length, written);
  return "put back";
}

async function revertTruncate(step: StepOf<"truncate">, target: AllowedPath, context: RevertRun): Promise<Reverted> {
  if (endsWithTail(target, step)) return "untouched";
  const written = writtenOfTail(step, target, context);
  if (written === undefined) return "left";
  await files.append(target, context.bytesOf(step.tail).subarray(written));
  return "put back";
}

/** How much of the tail's start the file ends with. Undefined if it ends with anything else. */
function writtenOfTail(
  { length, tail }: StepOf<"append" | "truncate">,
  path: AllowedPath,
  context: RevertRun,
): number | undefined {
  const facts = stat(path);
  const extra = facts?.kind === "file" ? facts.size - length : -1;
  if (extra === 0) return 0;
  if (extra < 0 || extra > tail.size || !context.isKept(tail)) return undefined;
  return Buffer.compare(readBytes(path, length), context.bytesOf(tail).subarray(0, extra)) === 0 ? extra : undefined;
}

function revertChmod({ before, after }: StepOf<"chmod">, target: AllowedPath): Reverted {
  const facts = stat(target);
  if (facts?.mode === before) return "untouched";
  // Windows keeps only the bit that says whether a file is writable.
  const compared = Deno.build.os === "windows" ? 0o200 : 0o7777;
  if (!facts || facts.kind === "link" || (facts.mode & compared) !== (after & compared)) return "left";
  files.setMode(target, before);
  return "put back";
}

/** A move across disks has parked its source. Any other is one rename. */
async function revertMove(at: StepPaths, context: StepContext): Promise<Reverted> {
  const { source, target, temp, parked } = at;
  let outcome: Reverted = stat(source) && !stat(target) ? "untouched" : "left";
  if (stat(parked)) {
    const copy = await withdrawCopy(at, () => digestOnDisk(parked, context), context);
    const original = await bringBack(parked, source, context);
    outcome = copy === "left" ? copy : original;
  } else if (stat(target) && !stat(source)) {
    await files.rename(target, source, staysFree(source));
    outcome = "put back";
  }
  await removeTree(temp);
  return outcome;
}

/** Takes a finished copy back to its temporary name, unless someone has changed it since. */
async function withdrawCopy(
  { target, temp }: StepPaths,
  digest: () => Promise<string>,
  context: StepContext,
): Promise<Reverted> {
  if (stat(temp) || !stat(target)) return "untouched";
  if (await digestOnDisk(target, context) !== await digest()) return "left";
  await files.rename(target, temp);
  return "put back";
}

/** If something else has taken its name, it comes back beside that as NAME.recovered-N. */
async function bringBack(held: AllowedPath, home: AllowedPath, { paths, policy }: StepContext): Promise<Reverted> {
  if (!stat(held)) return "untouched";
  const { basename, dirname, join } = pathsOf(policy.machine);
  const hasFolder = stat(policy.parent(home) ?? home)?.kind === "dir";
  const name = hasFolder ? home.real : join(dirname(held.real), basename(home.real));
  let place = paths.ofStep(name);
  for (let number = 1; stat(place); number++) place = paths.ofStep(`${name}.recovered-${number}`);
  await files.rename(held, place, staysFree(place));
  return place.real === home.real ? "put back" : "left";
}

/** Where letter case does not count, only a listing tells which spelling a name has. */
function isListed(path: AllowedPath, { policy }: StepContext): boolean {
  const name = pathsOf(policy.machine).basename(path.real);
  return list(policy.parent(path)!).some((entry) => entry.name === name);
}
