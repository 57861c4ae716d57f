// The two sides that diff_files compares: files as they are, or as they were.
import { Buffer } from "node:buffer";
import { ToolError } from "../../base/errors.ts";
import type { AllowedPath } from "../../disk/allowed_path.ts";
import { readBytes, stat } from "../../disk/reading.ts";
import { backupId } from "../../journal/history.ts";
import type { StepOf } from "../../journal/steps/steps.ts";
import { below, isInside, pathsOf } from "../../policy/paths.ts";
import { sha256 } from "../../text/hash.ts";
import type { ToolContext } from "../../toolkit/tool.ts";

/** Bytes that are read in parts, since they may be many. */
export interface Version {
  size: number;
  read(start: number, length: number): Uint8Array;
}

export interface Side {
  path: AllowedPath;
  /** Undefined if the file is not there. */
  version?: Version;
}

export function onDisk(path: AllowedPath, size: number): Version {
  return { size, read: (start, length) => readBytes(path, start, length) };
}

/** The first `kept` bytes of `head`, then `tail`. */
function joined(head: Version | undefined, kept: number, tail: Uint8Array = new Uint8Array()): Version {
  return {
    size: kept + tail.length,
    read(start, length) {
      const added = tail.subarray(Math.max(0, start - kept), Math.max(0, start + length - kept));
      return start < kept ? Buffer.concat([head!.read(start, Math.min(length, kept - start)), added]) : added;
    },
  };
}

function lost(file: AllowedPath, why: string): ToolError {
  return new ToolError("NOT_FOUND", `No earlier version of ${file.shown} is kept: ${why}.`, "See backup list.");
}

/** A file in the trash, alone or in its folder. No link on the way to it is followed. */
function inTrash({ journal, policy }: ToolContext, step: StepOf<"trash">, real: string): Version | undefined {
  const names = [step.id, ...below(step.path, real, policy.machine).split(pathsOf(policy.machine).sep).filter(Boolean)];
  const way = names.map((_, at) => journal.paths.inStore("trash", ...names.slice(0, at + 1)));
  const file = way.pop()!;
  const facts = way.every((folder) => stat(folder)?.kind === "dir") ? stat(file) : undefined;
  return facts?.kind === "file" ? onDisk(file, facts.size) : undefined;
}

/** A file before its newest change. One that was renamed is followed to its old name, unless it replaced another. */
export async function beforeNewestChange(context: ToolContext, now: Side): Promise<Side & { backupId: string }> {
  const { machine } = context.policy;
  const history = await context.journal.history();
  const file = now.path;
  const [change] = history.newestFirst(file).take(1);
  if (!change) throw now.version ? lost(file, "history has no change to it") : context.policy.notFound(file);
  let { version } = now;
  let place = file.real;
  for (const step of change.steps.toReversed()) {
    if (step.op === "trash" && isInside(step.path, file.real, machine)) {
      place = file.real;
      version = inTrash(context, step, place);
      if (!version && !now.version) throw lost(file, "it is not in the trash");
    } else if ("to" in step && isInside(step.to, place, machine)) place = step.path + place.slice(step.to.length);
    else if (!isInside(step.path, place, machine)) continue;
    else if (step.op === "erase") throw lost(file, "it was deleted permanently");
    else if ("to" in step) throw lost(file, `it was moved to ${context.policy.show(step.to)}`);
    else if (step.op === "copy" || step.op === "untrash" || step.op === "symlink") version = undefined;
    else if (step.path !== place) continue;
    else if (step.op === "write" || step.op === "unlink") {
      version = step.before && joined(undefined, 0, history.read(step.before));
    } else if (step.op === "append" || step.op === "truncate") {
      const isIntact = version && version.size >= step.length &&
        (step.op === "truncate" || sha256(version.read(step.length, step.tail.size)) === step.tail.hash);
      if (!isIntact) throw lost(file, "only its old length was recorded, and it has been rewritten since");
      version = joined(version, step.length, step.op === "truncate" ? history.read(step.tail) : undefined);
    }
  }
  return { path: file, version, backupId: backupId(change.id) };
}
