// What a run of changes adds up to: for each entry, where it was, where it is, and what it held at first.
import type { Machine } from "../messages.ts";
import { isInside } from "../policy/paths.ts";
import type { Content, Step, StepOf } from "./steps.ts";

export interface Trace {
  /** Absent if the run made it. */
  then?: string;
  /** Absent if it is gone for good. It may lie in the trash. */
  now?: string;
  /** Its first bytes, if the run rewrote them. */
  content?: Content;
  /** If the run appended or cut first: it began with that many bytes of `content`, or of what is there now. */
  length?: number;
  /** What followed `length` and has been cut off: the first `size` bytes of each `tail`, in order. */
  cut?: { tail: Content; size: number }[];
  /** The index of the first step that touched it. */
  firstStep: number;
}

/** Sorted by path, so a folder comes before what was in it. */
export function netEffect(steps: readonly Step[], inTrash: (id: string) => string, machine: Machine): Trace[] {
  const traces: Trace[] = [];
  const present = new Map<string, Trace>();
  const copies: Trace[] = [];
  const moves: [from: string, to: string][] = [];

  const placeAtStart = (path: string): string =>
    moves.reduceRight(
      (place, [from, to]) => isInside(to, place, machine) ? from + place.slice(to.length) : place,
      path,
    );

  const traceAt = (path: string, firstStep: number, isNew = false): Trace => {
    const known = present.get(path);
    if (known) return known;
    const isMade = isNew || copies.some(({ now }) => now && isInside(now, path, machine));
    const trace = { then: isMade ? undefined : placeAtStart(path), now: path, firstStep };
    traces.push(trace);
    present.set(path, trace);
    return trace;
  };

  const carry = (from: string, to: string | undefined, index: number): void => {
    traceAt(from, index);
    for (const [path, trace] of [...present].filter(([path]) => isInside(from, path, machine))) {
      present.delete(path);
      trace.now = to && to + path.slice(from.length);
      if (trace.now) present.set(trace.now, trace);
    }
    if (to) moves.push([from, to]);
  };

  for (const [index, step] of steps.entries()) {
    if (step.op === "write" || step.op === "unlink") {
      const trace = traceAt(step.path, index, !step.before);
      if (trace.then) trace.content ??= step.before;
      if (step.op === "unlink") carry(step.path, undefined, index);
    } else if (step.op === "append") {
      const trace = traceAt(step.path, index);
      if (!trace.content) trace.length ??= step.length;
    } else if (step.op === "truncate") noteCut(traceAt(step.path, index), step);
    else if ("to" in step) carry(step.path, step.to, index);
    else if (step.op === "trash") carry(step.path, inTrash(step.id), index);
    else if (step.op === "untrash") carry(inTrash(step.id), step.path, index);
    else if (step.op === "erase") carry(step.path, undefined, index);
    else if (step.op === "copy" || step.op === "symlink") copies.push(traceAt(step.path, index, true));
  }
  const place = ({ then, now }: Trace): string => then ?? now ?? "";
  return traces.sort((a, b) => place(a) < place(b) ? -1 : 1);
}

function noteCut(trace: Trace, { length, tail }: StepOf<"truncate">): void {
  const size = (trace.length ?? length + tail.size) - length;
  if (trace.content || size <= 0) return;
  trace.cut = [{ tail, size }, ...trace.cut ?? []];
  trace.length = length;
}
