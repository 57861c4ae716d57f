import type { Place, Queue } from "../base/queue.ts";
import type { Job } from "../threads/job.ts";
import { reportWhileWaiting } from "../threads/waiting.ts";

/** One call's place among its client's changes. */
export class Turn implements Disposable {
  #place: Place;

  /** Reserves the place at once, so make it before any `await`. */
  constructor(private readonly changes: Queue, private readonly job: Job) {
    this.#place = changes.reserve();
  }

  /** Resolves when the earlier changes are done. Rejects as soon as the call is cancelled. */
  wait(): Promise<void> {
    return reportWhileWaiting(this.job.unlessCancelled(this.#place.turn), (progress) => this.job.report(progress));
  }

  /** Lets later changes go first while `work` is pending, then waits at the back of the queue. */
  async giveUpDuring<T>(work: Promise<T>): Promise<T> {
    this.#place.leave();
    const result = await work;
    this.#place = this.changes.reserve();
    await this.wait();
    return result;
  }

  [Symbol.dispose](): void {
    this.#place.leave();
  }
}
