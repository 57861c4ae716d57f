import { ToolError } from "../../base/errors.ts";
import { type Content, contentOf, type Step, type WriteStep } from "../steps/steps.ts";
import { type Node, sizeOf } from "./overlay.ts";

const MAX_REWRITTEN_FILES = 10_000;
const MAX_HELD_BYTES = 1024 ** 3;

/** A plan's steps, and the bytes that they name by hash. */
export class StepList {
  readonly steps: Step[] = [];
  revision = 0;
  readonly #contents = new Map<string, Uint8Array>();
  /** Writes that a later write of the same file can still be folded into. */
  readonly #openWrites = new Map<string, WriteStep>();
  readonly #rewritten = new Set<string>();
  readonly #carried: string[] = [];
  #heldBytes = 0;

  /** `carried` is what the step moves or removes. */
  add(step: Step, carried?: Node): void {
    this.revision++;
    this.steps.push(step);
    if (carried) this.#carried.push(`${sizeOf(carried)}@${carried.modified?.getTime()}`);
    if (step.op !== "mkdir") this.#openWrites.clear();
  }

  write(
    path: string,
    before: Uint8Array | undefined,
    after: Uint8Array,
    options: Pick<WriteStep, "mode" | "encoding" | "role">,
  ): void {
    this.revision++;
    const open = this.#openWrites.get(path);
    const step = open ??
      { op: "write", path, before: before && this.hold(before), after: this.hold(after), ...options };
    if (open) {
      open.after = this.hold(after);
      open.role ??= options.role;
    }
    if (step.before?.hash === step.after.hash) {
      if (open) this.steps.splice(this.steps.lastIndexOf(open), 1);
      return void this.#openWrites.delete(path);
    }
    if (!open) this.steps.push(step);
    this.#openWrites.set(path, step);
    if (this.#rewritten.add(path).size > MAX_REWRITTEN_FILES) throw tooLarge("rewrite over 10,000 files");
  }

  hold(bytes: Uint8Array): Content {
    const content = contentOf(bytes);
    if (!this.#contents.has(content.hash)) {
      this.#contents.set(content.hash, bytes);
      if ((this.#heldBytes += bytes.length) > MAX_HELD_BYTES) throw tooLarge("hold over 1 GB of old and new content");
    }
    return content;
  }

  bytesOf(content: Content): Uint8Array {
    return this.#contents.get(content.hash)!;
  }

  holds(hash: string): boolean {
    return this.#contents.has(hash);
  }

  /** Equal for two plans that do the same to the same files. */
  fingerprint(): string {
    return JSON.stringify([this.steps, this.#carried]);
  }
}

function tooLarge(what: string): ToolError {
  return new ToolError(
    "TOO_LARGE",
    `One change cannot ${what}.`,
    "Split the work into several calls, a folder at a time.",
  );
}
