import { ToolError } from "./errors.ts";
import type { Progress } from "./messages.ts";

const SLICE_MS = 20;
const PROGRESS_EVERY_MS = 250;

/** One running call. The core has a single thread, so long work shares it through `breathe`. */
export class Job {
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
      // Only a timer lets messages in: after an immediate or a channel of our own, Deno comes straight back here.
      await new Promise((resolve) => setTimeout(resolve, 0));
      this.#sliceStart = performance.now();
    }
    if (this.signal?.aborted) throw new ToolError("TIMEOUT", "The call was cancelled.", "Send it again if needed.");
  }

  /** Tells the client, at most a few times a second. `progress` must grow from one report to the next. */
  report(progress: Progress): void {
    if (!this.onProgress || performance.now() - this.#lastProgress < PROGRESS_EVERY_MS) return;
    this.#lastProgress = performance.now();
    this.onProgress(progress);
  }
}
