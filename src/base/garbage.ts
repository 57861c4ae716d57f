// Forces a garbage collection in this thread. V8 would let the copies of several large files pile up first.
import { bestEffort } from "./log.ts";

/** A collection also drops compiled code, which slows the next call. So it waits for a real pause. */
const IDLE = { ms: 10_000, megabytes: 8 };

let idleTimer: ReturnType<typeof setTimeout> | undefined;
let collector: Promise<(() => void) | undefined> | undefined;
/** What was in use after the last collection, or since then if that is less. */
let keptBytes = 0;

/** Collects if this thread's memory has grown by that much since it last did. It never rejects. */
export async function collectGarbageOver(megabytes: number): Promise<void> {
  const used = bytesInUse();
  keptBytes = Math.min(keptBytes, used);
  if (used - keptBytes < megabytes * 1024 ** 2) return;
  (await garbageCollector())?.();
  keptBytes = bytesInUse();
}

/** A function that collects at once, if the engine offers one. */
export function garbageCollector(): Promise<(() => void) | undefined> {
  return collector ??= bestEffort("reach the garbage collector", findCollector);
}

/** Call it when a piece of work ends. If none follows soon, what the work left goes back to the system. */
export function collectGarbageWhenIdle(isIdle: () => boolean): void {
  clearTimeout(idleTimer);
  idleTimer = setTimeout(() => isIdle() && collectGarbageOver(IDLE.megabytes), IDLE.ms);
  Deno.unrefTimer(idleTimer);
}

function bytesInUse(): number {
  const { heapUsed, external } = Deno.memoryUsage();
  return heapUsed + external;
}

async function findCollector(): Promise<() => void> {
  const [v8, vm] = await Promise.all([import("node:v8"), import("node:vm")]);
  v8.setFlagsFromString("--expose-gc");
  return vm.runInNewContext("gc");
}
