import type { DiffFormat } from "../../operations/parameters.ts";
import { clipChars, jsonSize } from "../../text/clip.ts";
import type { ExcerptSize } from "../../text/diff/excerpt.ts";

/** Each format's limits. `sent` is how many lines are echoed of a new file, which the caller has just sent. */
export const SIZES: Record<DiffFormat, { context: number; lines: number; sent: number; width: number }> = {
  auto: { context: 2, lines: 40, sent: 8, width: 240 },
  full: { context: 3, lines: Infinity, sent: Infinity, width: 2000 },
  summary: { context: 0, lines: 10, sent: 0, width: 120 },
  stat: { context: 0, lines: 0, sent: 0, width: 0 },
  none: { context: 0, lines: 0, sent: 0, width: 0 },
};

/** Collects diff lines until the format's size or `room`, in bytes of JSON, is used up. */
export class BoundedDiff {
  readonly #lines: string[] = [];
  readonly #size: typeof SIZES[DiffFormat];
  #cut = false;

  constructor(private readonly format: DiffFormat, private room: number) {
    this.#size = SIZES[format];
  }

  get isCut(): boolean {
    return this.#cut;
  }

  /** The most that `add` can still take. */
  get sizeLeft(): ExcerptSize {
    const { lines, width } = this.#size;
    return { room: this.#cut ? 0 : Math.min(this.room, lines * (width + 1)), width };
  }

  add(lines: Iterable<string>, most = Infinity): void {
    for (const line of lines) {
      const plain = line.replace(/\r$/, "");
      const clipped = plain.length > this.#size.width ? `${clipChars(plain, this.#size.width)}…` : plain;
      this.room -= jsonSize(clipped);
      this.#cut ||= this.#lines.length >= this.#size.lines || this.room < 0;
      if (this.#cut) return;
      this.#lines.push(most === 0 ? "…" : clipped);
      if (most === 0) return;
      most--;
    }
  }

  toString(): string {
    const how = this.format === "full" ? "" : '; diff_format: "full" shows more';
    return [...this.#lines, ...this.#cut && this.#lines.length > 0 ? [`… (the diff goes on${how})`] : []].join("\n");
  }
}
