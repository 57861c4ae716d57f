import { startWorker } from "../base/program.ts";
import type { ComputeHost } from "../threads/compute_messages.ts";

/** Starts compute Workers for one core. They have no permissions, and inherit the main thread's Landlock rules. */
export function computeWorkers(): { host: ComputeHost; stopAll(): void } {
  const workers = new Map<number, Worker>();
  const stop = (id: number): void => {
    workers.get(id)?.terminate();
    workers.delete(id);
  };
  const host: ComputeHost = {
    runCompute: (id, port) =>
      new Promise((onDeath) => {
        const worker = startWorker("compute_worker", "none", onDeath);
        workers.set(id, worker);
        worker.postMessage(undefined, [port]);
      }),
    stopCompute: (id) => Promise.try(stop, id),
  };
  return { host, stopAll: () => [...workers.keys()].forEach(stop) };
}
