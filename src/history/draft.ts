import { Buffer } from "node:buffer";
import { createHash } from "node:crypto";
import { LIMITS } from "../base/limits.ts";
import type { AllowedPath } from "../disk/allowed_path.ts";
import type { History } from "../journal/history.ts";
import { type PlanView } from "../journal/plan/plan_view.ts";
import { isStreamed } from "../journal/plan/streamed.ts";
import { changedMeanwhile } from "../journal/steps/step_context.ts";
import type { Content } from "../journal/steps/steps.ts";
import { sha256 } from "../text/hash.ts";
import type { Job } from "../threads/job.ts";

export type SavedContents = Pick<History, "read" | "readIfKept">;

const NO_BYTES = new Uint8Array();

/**
 * A file's bytes while they are taken back in memory: the first `kept` bytes of the file on disk, then `tail`. Nothing
 * is read until it is needed, so a long log or a long chain of versions costs little.
 */
export class Draft {
  exists: boolean;
  kept: number;
  /** False while only its end has been cut or added to. */
  isRewritten = false;
  /** What a file that is too large to hold was found to have on disk, if that is a version from history. */
  largeOnDisk?: Content;
  #largeHash?: string;
  #tail: Uint8Array | Content = NO_BYTES;
  readonly #partsRead: { start: number; part: Uint8Array }[] = [];

  constructor(
    private readonly view: PlanView,
    private readonly file: AllowedPath | undefined,
    readonly saved: SavedContents,
  ) {
    this.exists = file !== undefined && view.kind(file) === "file";
    this.kept = this.exists ? view.size(file!) : 0;
  }

  get job(): Job {
    return this.view.job;
  }

  get size(): number {
    return this.kept + ("hash" in this.#tail ? this.#tail.size : this.#tail.length);
  }

  get tail(): Uint8Array {
    if ("hash" in this.#tail) this.#tail = this.saved.read(this.#tail);
    return this.#tail;
  }

  /** The saved version that it is, if it is just that. */
  get savedVersion(): Content | undefined {
    return "hash" in this.#tail ? this.#tail : undefined;
  }

  get fitsInMemory(): boolean {
    return Math.max(this.kept, this.savedVersion?.size ?? 0) <= LIMITS.editedFile.value;
  }

  bytes(): Uint8Array {
    const isWholeFile = this.kept > 0 && this.fitsInMemory && this.kept === this.view.size(this.file!);
    // A plan remembers what `read` gave, and refuses to replace anything else.
    return isWholeFile && this.tail.length === 0 ? this.view.read(this.file!) : this.read(0, this.size);
  }

  read(start: number, length: number): Uint8Array {
    const added = this.tail.subarray(Math.max(0, start - this.kept), Math.max(0, start + length - this.kept));
    if (start >= this.kept) return added;
    const part = this.view.readPart(this.file!, start, Math.min(length, this.kept - start));
    this.#partsRead.push({ start, part });
    return Buffer.concat([part, added]);
  }

  /** Throws CONFLICT if a part that was read has changed since. Call it after the last read that a step is made from. */
  requireUnchanged(): void {
    for (const { start, part } of this.#partsRead) {
      if (Buffer.compare(part, this.view.readPart(this.file!, start, part.length)) !== 0) {
        throw changedMeanwhile(this.file!);
      }
    }
  }

  /** Undefined stands for no file. */
  holds(content: Content | undefined): boolean {
    if (!content || !this.exists) return !content && !this.exists;
    if (this.size !== content.size) return false;
    if (this.savedVersion) return this.savedVersion.hash === content.hash;
    const isWholeLargeFile = isStreamed(content) && this.kept === content.size &&
      this.kept === this.view.size(this.file!);
    if (!isWholeLargeFile) return sha256(this.bytes()) === content.hash;
    if (this.#hashOfLargeFile() !== content.hash) return false;
    this.largeOnDisk = content;
    return true;
  }

  #hashOfLargeFile(): string {
    if (this.#largeHash) return this.#largeHash;
    const hash = createHash("sha256");
    for (const chunk of this.view.chunks(this.file!)) hash.update(chunk);
    return this.#largeHash = hash.digest("hex");
  }

  holdsAt(start: number, part: Content): boolean {
    return start >= 0 && start + part.size <= this.size && sha256(this.read(start, part.size)) === part.hash;
  }

  replace(content: Content | Uint8Array | undefined): void {
    this.exists = content !== undefined;
    this.kept = 0;
    this.#tail = content ?? NO_BYTES;
    this.isRewritten = true;
  }

  /** Keeps the first `length` bytes, and puts `end` after them. */
  replaceEnd(length: number, end: Uint8Array = NO_BYTES): void {
    const rest = this.tail.subarray(0, Math.max(0, length - this.kept));
    this.#tail = end.length === 0 ? rest : Buffer.concat([rest, end]);
    this.kept = Math.min(this.kept, length);
  }
}
