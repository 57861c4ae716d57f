// Forces a garbage collection after a large call. V8 would let the copies of several large files pile up first.
import { bestEffort } from "../base/log.ts";

const SHORTEST_LARGE_CALL_MS = 100;
const LARGEST_HEAP_BYTES = 128 * 1024 ** 2;

let collector: Promise<(() => void) | undefined> | undefined;

/** Frees what a call has left, if that is a lot. A quick call pays nothing, and it never rejects. */
export async function collectGarbageAfter(callMs: number): Promise<void> {
  if (callMs < SHORTEST_LARGE_CALL_MS) return;
  const { heapUsed, external } = Deno.memoryUsage();
  if (heapUsed + external < LARGEST_HEAP_BYTES) return;
  collector ??= bestEffort("reach the garbage collector", findCollector);
  (await collector)?.();
}

async function findCollector(): Promise<() => void> {
  const [v8, vm] = await Promise.all([import("node:v8"), import("node:vm")]);
  v8.setFlagsFromString("--expose-gc");
  return vm.runInNewContext("gc");
}
