import { ToolError } from "../../base/errors.ts";
import { LIMITS } from "../../base/limits.ts";
import type { Machine } from "../../base/machine.ts";
import { withAncestors } from "../../policy/paths.ts";
import { changedPaths, type Content, contentOf, keptContents, type Step, type WriteStep } from "../steps/steps.ts";
import { type OverlayNode, sizeOf } from "./overlay.ts";
import type { Savepoint } from "./savepoint.ts";
import type { Streamed } from "./streamed.ts";

/** A file's newest write, which a later one can be folded into. */
interface OpenWrite {
  step: WriteStep;
  /** The value of `StepList.added` once it was in the list. */
  added: number;
  /** The appends and truncations since, which a later write makes needless. */
  followers: Step[];
}

/** A plan's steps, and the bytes that they name by hash. Bytes are kept only while a step names them. */
export class StepList {
  readonly steps: Step[] = [];
  /** How many steps have been added. Unlike the length of `steps`, it does not fall when writes are folded. */
  added = 0;
  readonly #contents = new Map<string, { bytes: Uint8Array; uses: number }>();
  readonly #streamed = new Map<string, Streamed>();
  readonly #openWrites = new Map<string, OpenWrite>();
  /** By lower-case path: `added` at the last step that moved, copied, removed or otherwise relied on what is there. */
  readonly #lastUsed = new Map<string, number>();
  readonly #rewritten = new Set<string>();
  readonly #carried: string[] = [];
  #heldBytes = 0;

  constructor(private readonly savepoint: Savepoint, private readonly machine: Machine) {}

  /** `carried` is what the step moves or removes. */
  add(step: Step, carried?: OverlayNode): void {
    this.#push(this.steps, step);
    this.savepoint.assign<StepList>(this, { added: this.added + 1 });
    if (carried) this.#push(this.#carried, `${sizeOf(carried)}@${carried.modified?.getTime()}`);
    const open = this.#openWrites.get(step.path);
    if (open && "tail" in step) return this.#push(open.followers, step);
    for (const path of [...changedPaths(step), ...step.op === "copy" ? [step.from] : []]) {
      this.savepoint.set(this.#lastUsed, path.toLowerCase(), this.added);
    }
  }

  /** Adds a write, or folds it into the file's open one. A write that ends with the old bytes leaves no step. */
  write(
    path: string,
    before: Uint8Array | undefined,
    after: Uint8Array,
    options: Pick<WriteStep, "mode" | "encoding" | "role">,
  ): void {
    const open = this.#openWriteOf(path);
    const step: WriteStep = open
      ? { ...open.step, after: this.hold(after), role: open.step.role ?? options.role }
      : { op: "write", path, before: before && this.hold(before), after: this.hold(after), ...options };
    const isNeeded = step.before?.hash !== step.after.hash;
    if (open) {
      for (const follower of open.followers.toReversed()) this.#replace(follower, []);
      this.#replace(open.step, isNeeded ? [step] : []);
      for (const content of [open.step.after, ...open.followers.flatMap(keptContents)]) this.#release(content);
    } else if (isNeeded) {
      this.#push(this.steps, step);
      this.savepoint.assign<StepList>(this, { added: this.added + 1 });
    }
    this.savepoint.set(this.#openWrites, path, isNeeded ? { step, added: this.added, followers: [] } : undefined);
    if (isNeeded) this.#countRewritten(path);
    else for (const content of keptContents(step)) this.#release(content);
  }

  /** Keeps bytes for one step, and gives the name that the step knows them by. */
  hold(bytes: Uint8Array): Content {
    const content = contentOf(bytes);
    const held = this.#contents.get(content.hash);
    if (!held) this.#addHeldBytes(bytes.length);
    this.savepoint.set(this.#contents, content.hash, { bytes: held?.bytes ?? bytes, uses: (held?.uses ?? 0) + 1 });
    return content;
  }

  /** Adds a write of which a version is too large to hold. It is never folded. */
  writeStreamed(
    path: string,
    before: Uint8Array | Streamed | undefined,
    after: Uint8Array | Streamed,
    options: Pick<WriteStep, "mode" | "encoding" | "role">,
  ): void {
    const keep = (source: Uint8Array | Streamed): Content => {
      if (source instanceof Uint8Array) return this.hold(source);
      this.savepoint.set(this.#streamed, source.hash, source);
      return { hash: source.hash, size: source.size };
    };
    this.add({ op: "write", path, before: before && keep(before), after: keep(after), ...options });
    this.#countRewritten(path);
  }

  /** For a content that is not streamed. */
  bytesOf(content: Content): Uint8Array {
    return this.bytesIfHeld(content)!;
  }

  bytesIfHeld({ hash }: Content): Uint8Array | undefined {
    return this.#contents.get(hash)?.bytes;
  }

  sourceOf(content: Content): Uint8Array | Streamed {
    return this.bytesIfHeld(content) ?? this.#streamed.get(content.hash)!;
  }

  /** Equal for two plans that do the same to the same files. */
  fingerprint(): string {
    return JSON.stringify([this.steps, this.#carried]);
  }

  /** Undefined if a later step relies on the file, or on a folder above it, as that write left it. */
  #openWriteOf(path: string): OpenWrite | undefined {
    const open = this.#openWrites.get(path);
    if (!open) return undefined;
    const isUsedSince = (place: string): boolean => (this.#lastUsed.get(place) ?? 0) > open.added;
    return withAncestors(path.toLowerCase(), this.machine).some(isUsedSince) ? undefined : open;
  }

  #release({ hash }: Content): void {
    const { bytes, uses } = this.#contents.get(hash)!;
    this.savepoint.set(this.#contents, hash, uses > 1 ? { bytes, uses: uses - 1 } : undefined);
    if (uses === 1) this.#addHeldBytes(-bytes.length);
  }

  #addHeldBytes(count: number): void {
    if (this.#heldBytes + count > LIMITS.changeContents.value) {
      throw tooLarge(`hold over ${LIMITS.changeContents.text} of old and new content`);
    }
    this.savepoint.onFailure(() => this.#heldBytes -= count);
    this.#heldBytes += count;
  }

  #countRewritten(path: string): void {
    if (this.#rewritten.has(path)) return;
    this.savepoint.onFailure(() => this.#rewritten.delete(path));
    this.#rewritten.add(path);
    if (this.#rewritten.size > LIMITS.rewrittenFiles.value) {
      throw tooLarge(`rewrite over ${LIMITS.rewrittenFiles.text}`);
    }
  }

  #replace(old: Step, replacements: Step[]): void {
    const at = this.steps.lastIndexOf(old);
    this.savepoint.onFailure(() => this.steps.splice(at, replacements.length, old));
    this.steps.splice(at, 1, ...replacements);
  }

  #push<Item>(list: Item[], item: Item): void {
    this.savepoint.onFailure(() => list.pop());
    list.push(item);
  }
}

function tooLarge(what: string): ToolError {
  return new ToolError(
    "TOO_LARGE",
    `One change cannot ${what}.`,
    "Split the work into several calls, a folder at a time.",
  );
}
