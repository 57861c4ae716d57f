// A piece of heavy work, and how any thread runs one under a time limit.
import vm from "node:vm";
import type { TaskName, TaskOutcome } from "./compute_messages.ts";

export interface TaskContext<Loaded, Calls> {
  /** What `load` gave. */
  loaded: Loaded;
  calls: Calls;
  /** True once the time is up or the call is cancelled. Whatever the task then returns or throws is dropped. */
  shouldStop(): boolean;
}

/** Plain data in, plain data out. It may be stopped anywhere and run again on another thread, so it has no effects. */
export interface Task<Input, Output, Loaded = void, Calls = void> {
  name: TaskName;
  /** The caller's next step after a TIMEOUT. */
  hint: string;
  /** The characters or bytes in the input. */
  size(input: Input): number;
  /**
   * "inline" if the input is surely quick, "worker" if it may be slow however small, as a caller's regex may. By
   * default the size decides, and a task that keeps state gets a short slice inline first.
   */
  place?(input: Input): "inline" | "worker" | undefined;
  /**
   * Set if it keeps state that an interruption would break, such as a WebAssembly instance. It must then poll
   * `shouldStop`. It is never interrupted inline, and a Worker in which it was interrupted is replaced.
   */
  keepsState?: boolean;
  /** Set if it runs a caller's pattern, which cannot poll `shouldStop`. A Worker gives it short tries first. */
  mayRunAway?: boolean;
  /** Imports libraries and fetches assets, before each run. It is not timed. */
  load?(input: Input, calls: Calls): Promise<Loaded>;
  /** Only the part before its first `await` can be interrupted. */
  run(input: Input, context: TaskContext<Loaded, Calls>): Output | Promise<Output>;
}

/** Infers a task's types. */
export function defineTask<Input, Output, Loaded = void, Calls = void>(
  task: Task<Input, Output, Loaded, Calls>,
): Task<Input, Output, Loaded, Calls> {
  return task;
}

/** The `size` of several texts. */
export function totalLength(texts: readonly { length: number }[]): number {
  return texts.reduce((sum: number, { length }) => sum + length, 0);
}

export interface Limits {
  /** When `shouldStop` turns true. */
  stopAfterMs: number;
  /** When the engine stops the task. Absent means never. */
  interruptAfterMs?: number;
  /** Shorter runs to try first. After each, the task starts again unless it was abandoned. */
  triesMs?: number[];
  isAbandoned(): boolean;
}

const INTERRUPTED = Symbol();
/** Work that ends this close to its interruption waits for it. */
const RACE_MARGIN_MS = 12;
let runner: { script: vm.Script; context: vm.Context } | undefined;

/** Loads and runs a task on this thread. Rejects with the task's own errors. */
export async function runTask<Input, Output, Loaded, Calls>(
  task: Task<Input, Output, Loaded, Calls>,
  input: Input,
  calls: Calls,
  { stopAfterMs, interruptAfterMs, triesMs = [], isAbandoned }: Limits,
): Promise<TaskOutcome<Output>> {
  const loaded = await task.load?.(input, calls) as Loaded;
  const start = performance.now();
  const elapsed = (): number => performance.now() - start;
  let stopped = false;
  const shouldStop = (): boolean => stopped ||= elapsed() > stopAfterMs || isAbandoned();
  const work = (): Output | Promise<Output> => task.run(input, { loaded, calls, shouldStop });
  const workUntil = (lastMs: number): Output | Promise<Output> | typeof INTERRUPTED => {
    for (const ms of triesMs) {
      // The last run gets most of the time.
      if (elapsed() + ms > lastMs / 3) break;
      const value = interruptAfter(ms, work);
      if (value !== INTERRUPTED || shouldStop()) return value;
    }
    return interruptAfter(lastMs - elapsed(), work);
  };
  try {
    const value = await (interruptAfterMs === undefined ? work() : workUntil(interruptAfterMs));
    if (value === INTERRUPTED) return { state: "interrupted", ms: elapsed() };
    if (!stopped) return { state: "done", value: value as Output, ms: elapsed() };
  } catch (error) {
    if (!stopped) throw error;
  }
  return { state: "stopped", ms: elapsed() };
}

/**
 * Nothing else can stop a busy regex or WebAssembly. The stop skips `catch` and `finally` blocks.
 *
 * If Deno's timer fires just as the script ends, it stops whatever runs next, which kills the thread. So work that ends
 * near the limit stays in the script until the timer has fired, and its result is used all the same. A thread that
 * loses the processor on its way out can still be hit, so keep `ms` far longer than a busy machine's delays.
 */
function interruptAfter<T>(ms: number, work: () => T): T | typeof INTERRUPTED {
  const { script, context } = runner ??= { script: new vm.Script("work()"), context: vm.createContext({}) };
  const timeout = Math.ceil(Math.max(ms, 2 * RACE_MARGIN_MS));
  const safeUntil = performance.now() + timeout - RACE_MARGIN_MS;
  const ended: { value?: T; error?: unknown } = {};
  context.work = (): void => {
    try {
      ended.value = work();
    } catch (error) {
      ended.error = error;
    }
    while (performance.now() > safeUntil);
  };
  try {
    script.runInContext(context, { timeout });
  } catch (error) {
    if ((error as { code?: string })?.code !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw error;
  } finally {
    context.work = undefined;
  }
  if ("error" in ended) throw ended.error;
  return "value" in ended ? ended.value as T : INTERRUPTED;
}
