// Runs heavy work without holding up other calls: inline if it is small, and otherwise in a compute Worker.
import { ToolError } from "../base/errors.ts";
import type { ComputeHost, TaskOutcome } from "./compute_messages.ts";
import { ComputePool } from "./compute_pool.ts";
import type { Job } from "./job.ts";
import { runTask, type Task } from "./task.ts";

/** How long a task that keeps state may hold the core's thread before it is started again in a Worker. */
const INLINE_SLICE_MS = 30;
/** Any other task goes to a Worker if its input is larger than this. */
const LARGEST_INLINE = 16 * 1024;

let pool: ComputePool | undefined;

/** Lets this thread's tasks move to Workers. Without it they all run inline. */
export function useComputeWorkers(host: ComputeHost): void {
  pool = new ComputePool(host);
}

/**
 * Runs a task, and charges the job's time budget. Throws TIMEOUT, CANCELLED or the task's own error.
 * @param calls A plain object of async functions, which the task can call from either thread.
 */
export async function compute<Input, Output, Loaded, Calls>(
  job: Job,
  task: Task<Input, Output, Loaded, Calls>,
  input: Input,
  ...[given]: Calls extends void ? [] : [calls: Calls]
): Promise<Output> {
  const calls = given as Calls;
  await job.yieldIfDue();
  const size = task.size(input);
  const limitMs = job.budget.limitFor(size);
  const place = task.place?.(input) ?? (task.keepsState ? "slice" : size <= LARGEST_INLINE ? "small" : "worker");
  const isAbandoned = (): boolean => job.signal?.aborted ?? false;
  const inline = (ms: number): Promise<TaskOutcome<Output>> => {
    const interruptAfterMs = place === "inline" || task.keepsState ? undefined : ms;
    return runTask(task, input, calls, { stopAfterMs: ms, interruptAfterMs, isAbandoned });
  };

  // No task gets a short timer here, since one that fires as its task ends stops the whole thread (see task.ts).
  // With less time left than a slice, there is nothing for a Worker to finish.
  const staysInline = place === "inline" || place === "small" || (place === "slice" && limitMs <= INLINE_SLICE_MS);
  const workers = staysInline ? undefined : pool;
  const start = performance.now();
  let outcome: TaskOutcome<Output> | undefined;
  let waitedMs = 0;
  try {
    if (!workers) outcome = await inline(limitMs);
    else if (place === "slice") outcome = await inline(INLINE_SLICE_MS);
    if (workers && outcome?.state !== "done") {
      const queued = performance.now();
      outcome = undefined;
      const worker = await workers.take(job);
      waitedMs = performance.now() - queued;
      outcome = await worker.run({ ...task, input, limitMs }, calls ?? {}, job) as TaskOutcome<Output>;
    }
  } finally {
    // A task that threw has no outcome, and must not be free: a call may go on to the next file.
    job.budget.charge(outcome?.ms ?? performance.now() - start - waitedMs, size);
  }
  // A very short limit is not enforced while the task runs, so it is checked here.
  if (outcome?.state === "done" && (place === "inline" || limitMs > INLINE_SLICE_MS || outcome.ms <= limitMs)) {
    return outcome.value;
  }
  job.throwIfCancelled();
  throw new ToolError("TIMEOUT", `The call was stopped after computing for ${job.budget.totalMs / 1000} s.`, task.hint);
}
