// The entry of a compute Worker. It has no permissions: data comes in, and a result goes out.
import process from "node:process";
import { collectGarbageOver } from "../base/garbage.ts";
import type { ComputeCaller, ComputeService } from "../threads/compute_messages.ts";
import { parentEndpoint, Rpc } from "../threads/rpc.ts";
import { runTask, type Task } from "../threads/task.ts";
import { TASKS } from "./compute_tasks.ts";

/** A task that keeps state gets this long to stop by itself, which saves its Worker. */
const GRACE_MS = 250;
const GARBAGE_MB = 32;
/** Only a timer that was set beforehand stops a regex. These let a cancelled one free its Worker before its limit. */
const TRIES_MS = [500, 2000];
/** A try is longer for a large input, so that an ordinary pattern is never run twice. */
const SLOW_CHARACTERS_PER_MS = 5000;

// Reading the real one throws here, which breaks libraries as they load.
Object.defineProperty(process, "env", { value: {} });

/** A collection takes tens of milliseconds, which the caller need not wait for. */
function collectAfterAnswer(): void {
  setTimeout(() => collectGarbageOver(GARBAGE_MB));
}

parentEndpoint().onmessage = ({ ports: [corePort] }: MessageEvent) => {
  const calls = new Proxy({}, {
    // It has no `then`, or `await` would take the proxy for a promise.
    get: (_, method: string) =>
      method === "then" ? undefined : (...args: unknown[]) => core.remote.callBack(method, args),
  });
  const service: ComputeService = {
    async run({ name, input, limitMs, abandoned }) {
      const task = await TASKS[name]() as Task<unknown, unknown, unknown, object>;
      return await runTask(task, input, calls, {
        stopAfterMs: limitMs,
        interruptAfterMs: limitMs + (task.keepsState ? GRACE_MS : 0),
        triesMs: task.mayRunAway ? TRIES_MS.map((ms) => ms + task.size(input) / SLOW_CHARACTERS_PER_MS) : [],
        isAbandoned: () => Atomics.load(abandoned, 0) === 1,
      }).finally(collectAfterAnswer);
    },
  };
  const core: Rpc<ComputeCaller> = new Rpc(corePort, service);
};
