import { ToolError } from "../../base/errors.ts";
import { LIMITS } from "../../base/limits.ts";
import { type Content, contentOf, type Step, type WriteStep } from "../steps/steps.ts";
import { type OverlayNode, sizeOf } from "./overlay.ts";
import type { Savepoint } from "./savepoint.ts";

/** A plan's steps, and the bytes that they name by hash. */
export class StepList {
  readonly steps: Step[] = [];
  readonly #contents = new Map<string, Uint8Array>();
  /** Writes that a later write of the same file can still be folded into. */
  #openWrites = new Map<string, WriteStep | undefined>();
  readonly #rewritten = new Set<string>();
  readonly #carried: string[] = [];
  #heldBytes = 0;

  constructor(private readonly savepoint: Savepoint) {}

  /** `carried` is what the step moves or removes. */
  add(step: Step, carried?: OverlayNode): void {
    const [openWrites, carriedCount] = [this.#openWrites, this.#carried.length];
    this.savepoint.onFailure(() => {
      this.steps.pop();
      this.#carried.length = carriedCount;
      this.#openWrites = openWrites;
    });
    this.steps.push(step);
    if (carried) this.#carried.push(`${sizeOf(carried)}@${carried.modified?.getTime()}`);
    if (step.op !== "mkdir") this.#openWrites = new Map();
  }

  /** Adds a write, or folds it into the file's open one. A write that ends with the old bytes leaves no step. */
  write(
    path: string,
    before: Uint8Array | undefined,
    after: Uint8Array,
    options: Pick<WriteStep, "mode" | "encoding" | "role">,
  ): void {
    const open = this.#openWrites.get(path);
    const step: WriteStep = open
      ? { ...open, after: this.hold(after), role: open.role ?? options.role }
      : { op: "write", path, before: before && this.hold(before), after: this.hold(after), ...options };
    const at = open ? this.steps.lastIndexOf(open) : this.steps.length;
    const kept = step.before?.hash === step.after.hash ? [] : [step];
    const replaced = this.steps.splice(at, 1, ...kept);
    const wasRewritten = this.#rewritten.has(path);
    this.savepoint.onFailure(() => {
      this.steps.splice(at, kept.length, ...replaced);
      this.#openWrites.set(path, open);
      if (!wasRewritten) this.#rewritten.delete(path);
    });
    this.#openWrites.set(path, kept.at(0));
    if (kept.length > 0) this.#rewritten.add(path);
    if (this.#rewritten.size > LIMITS.rewrittenFiles.value) {
      throw tooLarge(`rewrite over ${LIMITS.rewrittenFiles.text}`);
    }
  }

  /** Keeps bytes until the commit, and gives the name that a step knows them by. */
  hold(bytes: Uint8Array): Content {
    const content = contentOf(bytes);
    if (this.#contents.has(content.hash)) return content;
    if (this.#heldBytes + bytes.length > LIMITS.changeContents.value) {
      throw tooLarge(`hold over ${LIMITS.changeContents.text} of old and new content`);
    }
    this.savepoint.onFailure(() => {
      this.#contents.delete(content.hash);
      this.#heldBytes -= bytes.length;
    });
    this.#contents.set(content.hash, bytes);
    this.#heldBytes += bytes.length;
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
