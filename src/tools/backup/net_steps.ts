import { Buffer } from "node:buffer";
import type { AllowedPath } from "../../disk/allowed_path.ts";
import { readBytes, stat } from "../../disk/reading.ts";
import type { History } from "../../journal/history.ts";
import type { Trace } from "../../journal/net_effect.ts";
import { MAX_EDITED_BYTES } from "../../journal/plan_view.ts";
import { StepList } from "../../journal/step_list.ts";
import { below, isInside } from "../../policy/paths.ts";
import type { ToolContext } from "../tool.ts";

/** The shortest steps that lead from the start of the traces to the disk as it is. They are for showing only. */
export async function netSteps(traces: Trace[], history: History, context: ToolContext): Promise<StepList> {
  const { policy, journal, job } = context;
  const trash = journal.paths.inStore("trash").real;
  const isInRoots = (path?: string): path is string => path !== undefined && !isInside(trash, path, policy.machine);
  const list = new StepList();
  const movedFolders: [then: string, now: string][] = [];
  for (const { then, now, content, length, cut = [] } of traces) {
    await job.breathe();
    if ([then, now].some((path) => isInRoots(path) && !history.canRead(path))) continue;
    const present = isInRoots(now) ? await unmoved(now, context) : undefined;
    const size = present && stat(present)?.kind === "file" ? stat(present)!.size : Infinity;
    const bytes = size <= MAX_EDITED_BYTES ? readBytes(present!) : undefined;
    const start = (content ? history.read(content) : bytes)?.subarray(0, length);
    const cutOff = Buffer.concat(cut.map(({ tail, size }) => history.read(tail).subarray(0, size)));
    const first = start && cutOff.length > 0 ? Buffer.concat([start, cutOff]) : start;
    if (!isInRoots(then)) {
      if (bytes) list.write(present!.real, undefined, bytes, {});
      else if (present) list.add({ op: "untrash", path: present.real, id: "" });
    } else if (!present) {
      const id = now === undefined || isInRoots(now) ? undefined : below(trash, now, policy.machine);
      const trashed = id === undefined ? undefined : journal.paths.inStore("trash", id);
      const last = first ?? (trashed && smallFile(trashed));
      list.add(
        last
          ? { op: "unlink", path: then, before: list.hold(last), mode: 0 }
          : id
          ? { op: "trash", path: then, id }
          : { op: "erase", path: then },
      );
    } else {
      const wentAlong = movedFolders.some(([from, to]) =>
        isInside(from, then, policy.machine) && to + then.slice(from.length) === now
      );
      if (then !== now && !wentAlong) {
        list.add({ op: "move", path: then, to: present.real });
        movedFolders.push([then, present.real]);
      }
      if (first && bytes) list.write(present.real, first, bytes, {});
      else if (length !== undefined && size < Infinity) {
        const [path, added] = [present.real, readBytes(present, length, MAX_EDITED_BYTES)];
        if (cutOff.length > 0) list.add({ op: "truncate", path, length, tail: list.hold(cutOff) });
        if (added.length > 0) list.add({ op: "append", path, length, tail: list.hold(added) });
      }
    }
  }
  return list;
}

/** Undefined if nothing is there, or if a link has taken the place of a folder above it. */
async function unmoved(real: string, { policy }: ToolContext): Promise<AllowedPath | undefined> {
  const path = await policy.resolve(real, "read", { follow: false }).catch(() => undefined);
  return path?.real === real && stat(path) ? path : undefined;
}

function smallFile(path: AllowedPath): Uint8Array | undefined {
  const facts = stat(path);
  return facts?.kind === "file" && facts.size <= MAX_EDITED_BYTES ? readBytes(path) : undefined;
}
