// The steps that change a file's bytes.
import { Buffer } from "node:buffer";
import { bestEffort } from "../../../base/log.ts";
import type { AllowedPath } from "../../../disk/allowed_path.ts";
import * as files from "../../../disk/changing/files.ts";
import { removeEntry, removeTree } from "../../../disk/changing/folders.ts";
import { readBytes, stat } from "../../../disk/reading.ts";
import { type Bytes, chunksOf, hashOfBytes, openBytes } from "../../../disk/stored_bytes.ts";
import { sha256 } from "../../../text/hash.ts";
import { changedMeanwhile, type StepRun } from "../step_context.ts";
import type { StepOf } from "../steps.ts";
import { pathAsTarget, requireAbsent, requireKind, requireReadBack, type StepKind, type StepPaths } from "./kind.ts";

type TailStep = StepOf<"append" | "truncate">;

export const write: StepKind<"write", "target"> = {
  ends: pathAsTarget,
  async check({ before, after }, { target }, { open }) {
    if (!before) return requireAbsent(target);
    await requireWritableFile(target);
    // An earlier step may have written the same bytes through another hard link.
    if (![before, after].some((content) => files.holds(target, open(content)))) throw changedMeanwhile(target);
  },
  async apply({ before, after, mode }, at, run) {
    const bytes = run.open(after);
    const isUnchanged = (): boolean => files.holds(at.target, run.open(before!)) || files.holds(at.target, bytes);
    if (before) await replaceIfUnchanged(at, bytes, isUnchanged, run);
    else await files.createFile(at.target, at.temp, bytes, { mode, recheck: () => requireAbsent(at.target) });
    requireReadBack(at.target, files.holds(at.target, bytes));
  },
  async revert({ before, after }, at, run) {
    await removeTree(at.temp);
    const info = stat(at.target);
    if (!info) return before ? "left" : "untouched";
    if (info.kind !== "file" || info.size > Math.max(after.size, before?.size ?? 0)) return "left";
    const found = { path: at.target, length: info.size };
    const hash = hashOfBytes(found);
    if (hash === before?.hash) return "untouched";
    if (!before) {
      if (hash !== after.hash) return "left";
      await removeEntry(at.target);
      return "put back";
    }
    const old = run.open(before);
    if (hash !== after.hash && !(run.mayBeTorn && isMixOf(found, old, run.open(after)))) return "left";
    await replaceIfUnchanged(at, old, () => hashOfBytes(found) === hash, run);
    return "put back";
  },
};

export const append: StepKind<"append", "target"> = {
  ends: pathAsTarget,
  async check({ length }, { target }, { mayHaveGrown }) {
    await requireWritableFile(target);
    if (!mayHaveGrown && stat(target)?.size !== length) throw changedMeanwhile(target);
  },
  /** Corrects the step's `length` to where the bytes landed. */
  async apply(step, { target }, { bytesOf }) {
    step.length = await files.append(target, bytesOf(step.tail));
    requireReadBack(target, sha256(readBytes(target, step.length, step.tail.size)) === step.tail.hash);
  },
  async revert(step, { target }, run) {
    const written = endsWithTail(target, step) ? step.tail.size : tailBytesWritten(target, step, run);
    if (written === undefined) return "left";
    if (written === 0) return "untouched";
    await cutTail(target, step.length, written);
    return "put back";
  },
};

export const truncate: StepKind<"truncate", "target"> = {
  ends: pathAsTarget,
  async check(step, { target }) {
    await requireWritableFile(target);
    if (!endsWithTail(target, step)) throw changedMeanwhile(target);
  },
  async apply({ length, tail }, { target }) {
    await cutTail(target, length, tail.size);
    requireReadBack(target, stat(target)?.size === length);
  },
  async revert(step, { target }, run) {
    if (endsWithTail(target, step)) return "untouched";
    const written = tailBytesWritten(target, step, run);
    if (written === undefined) return "left";
    await files.append(target, run.bytesOf(step.tail).subarray(written));
    return "put back";
  },
};

function requireWritableFile(path: AllowedPath): Promise<void> {
  requireKind(path, "file");
  return files.requireWritable(path);
}

/** Replaces a file's bytes. If `isUnchanged` is false just before that, it is CONFLICT. */
function replaceIfUnchanged(
  { target, temp }: StepPaths<"target">,
  bytes: Bytes,
  isUnchanged: () => boolean,
  { broker, inPlace, alsoInPlace }: StepRun,
): Promise<void> {
  const recheck = (): void => {
    const before = stat(target);
    const holdsExpected = before?.kind === "file" && isUnchanged();
    // Another program could save while a large file is being compared.
    const after = stat(target);
    const isSteady = after?.size === before?.size && after?.modified?.getTime() === before?.modified?.getTime();
    if (!holdsExpected || !isSteady) throw changedMeanwhile(target);
  };
  const keepAccess = async (): Promise<boolean> =>
    await bestEffort("copy a file's ACL", () => broker.copyAttributes({ from: target.real, to: temp.real })) ?? false;
  return files.replaceFile(target, temp, bytes, { recheck, keepAccess, inPlace, alsoInPlace });
}

/** Whether each byte comes from the same place in one of two versions. Past the shorter, a power cut can leave zeros. */
function isMixOf(found: Bytes, a: Bytes, b: Bytes): boolean {
  const shorter = Math.min(a.length, b.length);
  if (found.length < shorter) return false;
  using first = openBytes(a);
  using second = openBytes(b);
  let start = 0;
  for (const chunk of chunksOf(found)) {
    const [ofA, ofB] = [first.read(start, chunk.length), second.read(start, chunk.length)];
    const fits = (byte: number, at: number): boolean =>
      byte === ofA[at] || byte === ofB[at] || (byte === 0 && start + at >= shorter);
    if (![ofA, ofB].some((part) => Buffer.compare(part, chunk) === 0) && !chunk.every(fits)) return false;
    start += chunk.length;
  }
  return true;
}

/** Cuts `size` bytes off a file. If it has grown past them, that is CONFLICT. */
function cutTail(path: AllowedPath, length: number, size: number): Promise<void> {
  return files.writeAt(path, length, new Uint8Array(), () => {
    if (stat(path)?.size !== length + size) throw changedMeanwhile(path);
  });
}

function endsWithTail(path: AllowedPath, { length, tail }: TailStep): boolean {
  return stat(path)?.size === length + tail.size && sha256(readBytes(path, length, tail.size)) === tail.hash;
}

/** How many of the tail's first bytes the file ends with. Undefined if it ends with anything else. */
function tailBytesWritten(path: AllowedPath, { length, tail }: TailStep, run: StepRun): number | undefined {
  const info = stat(path);
  const extra = info?.kind === "file" ? info.size - length : -1;
  if (extra === 0) return 0;
  if (extra < 0 || extra > tail.size || !run.isKept(tail)) return undefined;
  return Buffer.compare(readBytes(path, length), run.bytesOf(tail).subarray(0, extra)) === 0 ? extra : undefined;
}
