import { ToolError } from "../../base/errors.ts";
import type { DocumentText } from "./document_text.ts";

type Outcome = DocumentText | ToolError;

const BYTES_PER_ENTRY = 1000;
const BYTES_PER_PLACE = 150;

/** What reading each document gave, in bounded memory. Keys hold a hash of the bytes, so no entry is ever stale. */
export class TextCache {
  readonly #entries = new Map<string, Outcome>();
  readonly #keys: string[] = [];
  #bytes = 0;

  constructor(private readonly mostBytes: number) {}

  get(key: string): Outcome | undefined {
    return this.#entries.get(key);
  }

  set(key: string, outcome: Outcome): void {
    if (this.#entries.has(key) || bytesOf(outcome) > this.mostBytes) return;
    this.#bytes += bytesOf(outcome);
    while (this.#bytes > this.mostBytes) this.#evict();
    this.#entries.set(key, outcome);
    this.#keys.push(key);
  }

  /** Drops an entry at random. Dropping the oldest would leave no hits for a repeated search that does not fit. */
  #evict(): void {
    const [key] = this.#keys.splice(Math.floor(Math.random() * this.#keys.length), 1);
    this.#bytes -= bytesOf(this.#entries.get(key)!);
    this.#entries.delete(key);
  }
}

function bytesOf(outcome: Outcome): number {
  if (outcome instanceof ToolError) return BYTES_PER_ENTRY;
  return BYTES_PER_ENTRY + 2 * outcome.text.length + BYTES_PER_PLACE * (outcome.places.length + outcome.outline.length);
}
