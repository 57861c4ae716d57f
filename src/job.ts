import { cancelled } from "./errors.ts";
import type { Progress } from "./messages.ts";

const SLICE_MS = 15;
const PROGRESS_EVERY_MS = 250;

/** One running call. The core has a single thread, so long work shares it through `breathe`. */
export class Job {
  /**
   * Lets the thread's other work run. Only a timer lets messages in, and it idles for 2 ms, so a thread that can fetch
   * its messages by itself sets a quicker one.
   */
  static pause = (): Promise<void> => new Promise((resolve) => setTimeout(resolve, 0));

  #sliceStart = performance.now();
  #lastProgress = performance.now();

  constructor(readonly signal?: AbortSignal, private readonly onProgress?: (progress: Progress) => void) {}

  /** True once this call has held the thread for its slice. Lets a hot loop skip the `await`. */
  get overdue(): boolean {
    return performance.now() - this.#sliceStart > SLICE_MS;
  }

  /** Lets other calls run if this one is overdue, and throws if it was cancelled. */
  async breathe(): Promise<void> {
    if (this.overdue) {
      await Job.pause();
      this.#sliceStart = performance.now();
    }
    if (this.signal?.aborted) throw cancelled();
  }

  /** Tells the client, at most a few times a second. `progress` must grow from one report to the next. */
  report(progress: Progress): void {
    if (!this.onProgress || performance.now() - this.#lastProgress < PROGRESS_EVERY_MS) return;
    this.#lastProgress = performance.now();
    this.onProgress(progress);
  }
}
