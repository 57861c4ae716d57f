import { ToolError } from "../errors.ts";
import type { Step } from "./steps.ts";

/** The steps that can put a link where a folder or a file was. */
const RESHAPING: readonly Step["op"][] = ["move", "untrash", "copy", "symlink"];
const MOST_ATTEMPTS = 3;

/**
 * A long read checks a path and uses it later, with other calls in between. If one of those put a link in its way, it
 * would read what the link leads to. So a read that overlaps such a change is thrown away and done again.
 */
export class Reshapes {
  #current?: Promise<unknown>;
  #count = 0;

  /** Runs `apply`, which carries out `steps`. Changes take turns, so there is one at a time. */
  async during(steps: readonly Step[], apply: () => Promise<void>): Promise<void> {
    if (!steps.some(({ op }) => RESHAPING.includes(op))) return await apply();
    this.#count++;
    try {
      await (this.#current = apply());
    } finally {
      this.#current = undefined;
    }
  }

  /** The outcome of a run of `read` that no reshaping overlapped. `isFinal` says that it must not run again. */
  async undisturbed<T>(read: () => Promise<T>, isFinal: () => boolean): Promise<T> {
    for (let attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
      while (this.#current) await this.#current.catch(() => {});
      const before = this.#count;
      const outcome = read();
      await outcome.catch(() => {});
      if (this.#count === before || isFinal()) return await outcome;
    }
    throw new ToolError("CONFLICT", "Files kept being moved during the call.", "Send it again after the moves.", {
      retryable: true,
    });
  }
}
