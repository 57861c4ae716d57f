import type { AllowedPath } from "../../disk/allowed_path.ts";
import { readBytes } from "../../disk/reading.ts";
import { sha256 } from "../../text/hash.ts";
import { changedMeanwhile } from "../steps/step_context.ts";

/**
 * What a plan first found in each file. A step's old content must be what the step was made from, or the check before
 * the write would pass over a save that came in between. Only the last file's bytes are kept, and a hash of the others'.
 */
export class FirstReads {
  readonly #hashes = new Map<string, string>();
  #last?: { key: string; bytes: Uint8Array };

  /** The first `length` bytes of a file on disk. */
  read(file: AllowedPath, length: number): Uint8Array {
    const key = keyOf(file, length);
    if (this.#last?.key === key) return this.#last.bytes;
    if (this.#last && !this.#hashes.has(this.#last.key)) this.#hashes.set(this.#last.key, sha256(this.#last.bytes));
    this.#last = { key, bytes: readBytes(file, 0, length) };
    return this.#last.bytes;
  }

  /** For bytes that were hashed without being held. */
  noteHash(file: AllowedPath, length: number, hash: string): void {
    const key = keyOf(file, length);
    if (!this.#hashes.has(key)) this.#hashes.set(key, hash);
  }

  /** `read` for bytes that are about to be replaced. CONFLICT unless they are the ones first found. */
  take(file: AllowedPath, length: number): Uint8Array {
    const bytes = this.read(file, length);
    const first = this.#hashes.get(keyOf(file, length));
    if (first !== undefined && first !== sha256(bytes)) throw changedMeanwhile(file);
    this.#last = undefined;
    return bytes;
  }
}

function keyOf(file: AllowedPath, length: number): string {
  return `${length}:${file.real}`;
}
