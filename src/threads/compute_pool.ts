// The core's compute Workers. Each runs one task at a time. They start on first use, and end when idle.
import { ToolError } from "../base/errors.ts";
import { bestEffort, log } from "../base/log.ts";
import type { ComputeCaller, ComputeHost, ComputeService, TaskName, TaskOutcome } from "./compute_messages.ts";
import type { Job } from "./job.ts";
import { Rpc } from "./rpc.ts";

/** Counts those still busy with abandoned work, so that cancelling calls cannot pile up busy threads. */
export const MOST_WORKERS = 4;
/** An idle Worker ends after this long, which is the only way to free its WebAssembly memory. */
const IDLE_MS = { only: 20_000, spare: 1000 };
/** A call waits this long for each busy Worker before it starts another, which would take as long, and 50 MB or more. */
const WAIT_MS = 150;
/** How long past a task's limit its Worker may stay silent. It covers starting and loading. */
const SILENCE_MS = 5000;

interface Assignment {
  name: TaskName;
  keepsState?: boolean;
  input: unknown;
  limitMs: number;
}

export class ComputePool {
  readonly #idle: ComputeWorker[] = [];
  /** Wakes each call that waits for a Worker, oldest first. */
  readonly #waiting = new Set<() => void>();
  #busy = 0;
  /** When a Worker was last taken. While they keep coming free, no more are started. */
  #lastTaken = 0;
  #lastId = 0;

  constructor(private readonly host: ComputeHost) {}

  /** A Worker for one `run`, after which it comes back by itself. Rejects as soon as the call is cancelled. */
  async take(job: Job): Promise<ComputeWorker> {
    while (!this.#idle.some(({ alive }) => alive)) {
      const leftMs = this.#lastTaken + this.#busy * WAIT_MS - performance.now();
      if (this.#busy < MOST_WORKERS && leftMs <= 0) break;
      const { promise: freed, resolve } = Promise.withResolvers<void>();
      const timer = leftMs > 0 ? setTimeout(resolve, leftMs) : undefined;
      this.#waiting.add(resolve);
      await job.unlessCancelled(freed).finally(() => {
        clearTimeout(timer);
        this.#waiting.delete(resolve);
      });
    }
    job.throwIfCancelled();
    this.#busy++;
    this.#lastTaken = performance.now();
    // The one used last is the likeliest to have the task loaded.
    for (let worker; (worker = this.#idle.pop());) if (worker.alive) return worker;
    return new ComputeWorker(++this.#lastId, this.host, (worker) => this.#giveBack(worker));
  }

  #giveBack(worker: ComputeWorker): void {
    this.#busy--;
    if (worker.alive) {
      // Calls take the last one, so any other is spare.
      this.#idle.at(-1)?.endIfIdleFor(IDLE_MS.spare);
      worker.endIfIdleFor(IDLE_MS.only);
      this.#idle.push(worker);
    }
    for (const wake of this.#waiting) wake();
  }
}

class ComputeWorker {
  alive = true;
  readonly #port: MessagePort;
  readonly #rpc: Rpc<ComputeService>;
  /** The running task's, until its call stops waiting for it. */
  #calls: object = {};
  #idleTimer?: ReturnType<typeof setTimeout>;

  constructor(
    private readonly id: number,
    private readonly host: ComputeHost,
    private readonly onFree: (worker: ComputeWorker) => void,
  ) {
    const { port1, port2 } = new MessageChannel();
    const caller: ComputeCaller = { callBack: (method, args) => this.#callBack(method, args) };
    this.#port = port1;
    this.#rpc = new Rpc(port1, caller);
    const onDeath = (reason: unknown): void => {
      log("warn", `A compute Worker stopped: ${reason}`);
      this.#end();
    };
    host.runCompute(id, port2).then(onDeath, onDeath);
  }

  /** Settles at once if the call is cancelled. The Worker stays busy until the task notices, or reaches its limit. */
  async run({ name, keepsState, input, limitMs }: Assignment, calls: object, job: Job): Promise<TaskOutcome> {
    clearTimeout(this.#idleTimer);
    this.#calls = calls;
    const abandoned = new Int32Array(new SharedArrayBuffer(4));
    const silent = Promise.withResolvers<TaskOutcome>();
    const timer = setTimeout(() => {
      silent.resolve({ state: "interrupted", ms: limitMs });
      this.#end();
    }, limitMs + SILENCE_MS);
    const answered = this.#rpc.remote.run({ name, input, limitMs, abandoned }).then((outcome) => {
      if (outcome.state === "interrupted" && keepsState) this.#end();
      return outcome;
    });
    const outcome = Promise.race([answered, silent.promise]);
    const free = (): void => {
      clearTimeout(timer);
      this.onFree(this);
    };
    outcome.then(free, free);
    try {
      return await job.unlessCancelled(outcome);
    } finally {
      Atomics.store(abandoned, 0, 1);
      if (this.#calls === calls) this.#calls = {};
    }
  }

  endIfIdleFor(ms: number): void {
    clearTimeout(this.#idleTimer);
    this.#idleTimer = setTimeout(() => this.#end(), ms);
    Deno.unrefTimer(this.#idleTimer);
  }

  async #callBack(method: string, args: unknown[]): Promise<unknown> {
    if (!Object.hasOwn(this.#calls, method)) throw new Error(`"${method}" is not served to this task.`);
    return await Reflect.apply(Reflect.get(this.#calls, method), this.#calls, args);
  }

  #end(): void {
    if (!this.alive) return;
    this.alive = false;
    this.#port.close();
    const message = "The thread that was doing this call's heavy work stopped.";
    this.#rpc.abandon(new ToolError("INTERNAL", message, "Send the call again.", { retryable: true }));
    bestEffort("stop a compute Worker", () => this.host.stopCompute(this.id));
  }
}
