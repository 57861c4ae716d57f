import { LIMITS } from "../base/limits.ts";

/** Work that keeps up with this speed costs nothing, so a large tree is not taken for a runaway. */
const FREE_CHARACTERS_PER_MS = 500;
/** The most free time that one task gets, however large its input. */
const MOST_FREE_MS = 20_000;
/** Covers starting a task, so that many tiny files cost nothing either. */
const FREE_MS_PER_TASK = 5;

/** The time that a call has left for tasks. Waiting, as for a lock, an approval or a Worker, is not charged. */
export class TimeBudget {
  #msLeft: number;

  /** @param freeMs The time that a task gets for nothing, by the size of its input. */
  constructor(readonly totalMs: number = LIMITS.computeTime.value, private readonly freeMs = usualFreeMs) {
    this.#msLeft = totalMs;
  }

  /** How long a task may run on an input of `size` characters or bytes. */
  limitFor(size: number): number {
    return this.#msLeft + this.freeMs(size);
  }

  /** Charges for a task that ran for `ms`. A quick one pays some time back, up to the total. */
  charge(ms: number, size: number): void {
    this.#msLeft = Math.max(0, Math.min(this.totalMs, this.#msLeft + this.freeMs(size) - ms));
  }
}

function usualFreeMs(size: number): number {
  return FREE_MS_PER_TASK + Math.min(MOST_FREE_MS, size / FREE_CHARACTERS_PER_MS);
}
