import { cancelled } from "../base/errors.ts";
import type { Progress } from "./core_messages.ts";
import { TimeBudget } from "./time_budget.ts";

const SLICE_MS = 15;
const PROGRESS_EVERY_MS = 250;

/** One running call. The core has a single thread, so long work shares it through `yieldIfDue`. */
export class Job {
  #sliceStart = performance.now();
  #lastProgress = performance.now();

  constructor(
    readonly signal?: AbortSignal,
    private readonly onProgress?: (progress: Progress) => void,
    readonly budget: TimeBudget = new TimeBudget(),
  ) {}

  /** The same call and budget, for a part whose progress is reported differently, or not at all. */
  part(onProgress?: (progress: Progress) => void): Job {
    return new Job(this.signal, onProgress, this.budget);
  }

  /** True once this call has held the thread for its slice. Lets a hot loop skip the `await`. */
  get overdue(): boolean {
    return performance.now() - this.#sliceStart > SLICE_MS;
  }

  /** Lets other calls run if this one is overdue, and throws if it was cancelled. */
  async yieldIfDue(): Promise<void> {
    if (this.overdue) {
      // Only a timer lets the thread's messages in.
      await new Promise((resolve) => setTimeout(resolve, 0));
      this.#sliceStart = performance.now();
    }
    this.throwIfCancelled();
  }

  throwIfCancelled(): void {
    if (this.signal?.aborted) throw cancelled();
  }

  /** Waits for `work`, but rejects as soon as this call is cancelled. The work itself is not stopped. */
  async unlessCancelled<T>(work: Promise<T>): Promise<T> {
    const { promise: aborted, reject } = Promise.withResolvers<never>();
    const giveUp = (): void => reject(cancelled());
    if (this.signal?.aborted) giveUp();
    this.signal?.addEventListener("abort", giveUp);
    try {
      return await Promise.race([aborted, work]);
    } finally {
      this.signal?.removeEventListener("abort", giveUp);
    }
  }

  /** Tells the client, at most a few times a second. `progress` must grow from one report to the next. */
  report(progress: Progress): void {
    if (!this.onProgress || performance.now() - this.#lastProgress < PROGRESS_EVERY_MS) return;
    this.#lastProgress = performance.now();
    this.onProgress(progress);
  }
}
