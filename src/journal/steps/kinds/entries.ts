// The steps that make or remove an entry, or change its mode.
import { copyTree } from "../../../disk/changing/copy.ts";
import { holds, rename, setMode } from "../../../disk/changing/files.ts";
import { makeFolder, removeEntry, removeTree, requireRemovable } from "../../../disk/changing/folders.ts";
import { list, readLink, stat } from "../../../disk/reading.ts";
import { changedMeanwhile, digestOnDisk } from "../step_context.ts";
import {
  pathAsTarget,
  renameIfFree,
  requireAbsent,
  requireKind,
  requirePresent,
  requireReadBack,
  type StepKind,
  unpark,
  withdrawCopy,
} from "./kind.ts";

export const mkdir: StepKind<"mkdir", "target"> = {
  ends: pathAsTarget,
  check: (_, { target }) => requireKind(target, undefined, "dir"),
  apply({ mode }, { target }) {
    makeFolder(target);
    if (mode !== undefined) setMode(target, mode);
    requireReadBack(target, stat(target)?.kind === "dir");
  },
  async revert(_, { target }) {
    if (stat(target)?.kind === "dir" && list(target).length === 0) await removeEntry(target);
    return "untouched" as const;
  },
};

export const symlink: StepKind<"symlink", "target"> = {
  ends: pathAsTarget,
  check: (_, { target }) => requireAbsent(target),
  async apply(step, { target }, { broker }) {
    await broker.symlink({ path: target.real, target: step.target, toFolder: false });
    requireReadBack(target, stat(target)?.kind === "link");
  },
  async revert(step, { target }) {
    if (stat(target)?.kind !== "link" || readLink(target) !== step.target) return stat(target) ? "left" : "untouched";
    await removeEntry(target);
    return "put back";
  },
};

export const copy: StepKind<"copy", "target"> = {
  ends: pathAsTarget,
  check: (_, { target }) => requireAbsent(target),
  async apply(step, { target, temp }, run) {
    const from = run.paths.ofStep(step.from);
    await copyTree(from, temp, { ...run, skip: new Set(step.skip) });
    if (await digestOnDisk(temp, run) !== step.digest) throw changedMeanwhile(from);
    await renameIfFree(temp, target);
  },
  async revert({ digest }, at, run) {
    const reverted = await withdrawCopy(at, () => digest, run);
    await removeTree(at.temp);
    return reverted;
  },
};

export const chmod: StepKind<"chmod", "target"> = {
  ends: pathAsTarget,
  check: (_, { target }) => requireKind(target, "file", "dir"),
  apply: ({ after }, { target }) => setMode(target, after),
  revert({ before, after }, { target }) {
    const info = stat(target);
    if (info?.mode === before) return "untouched";
    // Windows keeps only the bit that says whether a file is writable.
    const compared = Deno.build.os === "windows" ? 0o200 : 0o7777;
    if (!info || info.kind === "link" || (info.mode & compared) !== (after & compared)) return "left";
    setMode(target, before);
    return "put back";
  },
};

/** A removal only parks its entry, which is deleted once the whole change is committed. */
const REMOVAL: Omit<StepKind<"unlink" | "rmdir" | "erase", "source">, "check"> = {
  ends: ({ path }) => ({ source: path }),
  async apply(_, { source, parked }) {
    await rename(source, parked);
    return "parked" as const;
  },
  revert: (_, { source, parked }, run) => unpark(parked, source, run),
};

export const unlink: StepKind<"unlink", "source"> = {
  ...REMOVAL,
  check({ before }, { source }, { bytesOf }) {
    requireKind(source, "file");
    if (!holds(source, bytesOf(before))) throw changedMeanwhile(source);
  },
};

export const rmdir: StepKind<"rmdir", "source"> = {
  ...REMOVAL,
  check(_, { source }) {
    requireKind(source, "dir");
    if (list(source).length > 0) throw changedMeanwhile(source);
  },
};

export const erase: StepKind<"erase", "source"> = {
  ...REMOVAL,
  async check(_, { source }, { paths, job }) {
    requirePresent(source);
    await requireRemovable(source, paths.inStore("lock"), job);
  },
};
