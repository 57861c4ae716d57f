/** Lets a fixed number of calls run at once. The others wait, first come, first served. */
export class Slots {
  readonly #waiting = new Set<() => void>();
  #free: number;

  constructor(count: number) {
    this.#free = count;
  }

  /**
   * Joins the line at once. Rejects if `signal` aborts first.
   * @returns A function that frees the slot. Calling it twice does no harm.
   */
  take(signal: AbortSignal): Promise<() => void> {
    return new Promise((resolve, reject) => {
      signal.throwIfAborted();
      const giveUp = (): void => {
        this.#waiting.delete(admit);
        reject(signal.reason);
      };
      const admit = (): void => {
        this.#waiting.delete(admit);
        signal.removeEventListener("abort", giveUp);
        resolve(this.#occupy());
      };
      if (this.#free > 0) return admit();
      this.#waiting.add(admit);
      signal.addEventListener("abort", giveUp);
    });
  }

  #occupy(): () => void {
    let isHeld = true;
    this.#free--;
    return () => {
      if (!isHeld) return;
      isHeld = false;
      this.#free++;
      const [admitNext] = this.#waiting;
      admitNext?.();
    };
  }
}
