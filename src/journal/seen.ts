import type { AllowedPath } from "../disk/allowed_path.ts";
import type { Step } from "./steps/steps.ts";

const MOST_REMEMBERED = 20_000;

/** The hash that each file had when this server last showed or wrote it. */
export class Seen {
  readonly #hashes = new Map<string, string>();

  note(path: AllowedPath, sha256: string): void {
    this.#remember(path.real, sha256);
  }

  hashOf(real: string): string | undefined {
    return this.#hashes.get(real);
  }

  /** Keeps up with a change that this server made. */
  follow(steps: readonly Step[], sep: string): void {
    for (const step of steps) {
      if (step.op === "write") this.#remember(step.path, step.after.hash);
      else if (step.op === "append" || step.op === "truncate") this.#hashes.delete(step.path);
      else if (step.op !== "chmod" && step.op !== "mkdir") {
        this.#carry(step.path, "to" in step ? step.to : undefined, sep);
      }
    }
  }

  #carry(from: string, to: string | undefined, sep: string): void {
    const inside = from + sep;
    const affected = this.#hashes.has(from)
      ? [from]
      : [...this.#hashes.keys()].filter((path) => path.startsWith(inside));
    for (const path of affected) {
      const hash = this.#hashes.get(path)!;
      this.#hashes.delete(path);
      if (to) this.#hashes.set(to + path.slice(from.length), hash);
    }
  }

  #remember(real: string, hash: string): void {
    this.#hashes.delete(real);
    this.#hashes.set(real, hash);
    if (this.#hashes.size > MOST_REMEMBERED) this.#hashes.delete(this.#hashes.keys().next().value!);
  }
}
