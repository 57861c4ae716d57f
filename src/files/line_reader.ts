import { Buffer } from "node:buffer";
import { LIMITS } from "../base/limits.ts";
import type { Codec } from "../text/encoding/codec.ts";
import type { Job } from "../threads/job.ts";

/** A multiple of every code unit's width, so no line feed straddles two blocks. */
export const BLOCK_BYTES = 256 * 1024;

export interface ByteSource {
  readonly size: number;
  /** Short only at the end of the file. */
  read(start: number, length: number): Uint8Array;
}

/** Where a scan stopped, and how many lines it passed. */
export interface Reached {
  position: number;
  lines: number;
}

type Units = Uint8Array | Uint16Array | Uint32Array;

interface Block {
  start: number;
  bytes: Uint8Array;
  units: Units;
}

function unitsOf(bytes: Uint8Array, width: number): Units {
  const { buffer, byteOffset, length } = bytes.byteOffset % width === 0 ? bytes : new Uint8Array(bytes);
  const View = width === 1 ? Uint8Array : width === 2 ? Uint16Array : Uint32Array;
  return new View(buffer as ArrayBuffer, byteOffset, Math.floor(length / width));
}

/**
 * Finds lines in a file of any size without decoding it, holding one block at a time. A line ends after a line feed or
 * at the end of the file. This is sound in multi-byte encodings too: none uses a line feed's code unit inside a
 * character. Positions are byte offsets.
 */
export class LineReader {
  /** The bytes in one code unit. */
  readonly width: number;
  readonly #lineFeed: number;
  #block?: Block;
  #size: number;
  #total?: number;

  /**
   * @param lineFeed What ends a line, in the file's encoding.
   * @param start Where the text begins, after any BOM.
   */
  constructor(
    private readonly source: ByteSource,
    lineFeed: Uint8Array,
    readonly start: number,
    private readonly job: Job,
  ) {
    this.width = lineFeed.length;
    this.#lineFeed = unitsOf(lineFeed, this.width)[0];
    this.#size = source.size;
  }

  /** The size of the file. It drops if a read finds that the file has shrunk, so that every scan ends. */
  get size(): number {
    return this.#size;
  }

  /** The number of lines. Once it is known, a pass over all of them costs nothing. */
  async total(): Promise<number> {
    return this.#total ??= (await this.forward(this.start, Infinity)).lines;
  }

  /** Passes up to `count` lines. A last line with no line feed counts, unless `until` is what ends it. */
  async forward(from: number, count: number, until = Infinity): Promise<Reached> {
    const passesAll = from === this.start && until > this.size && count >= (this.#total ?? NaN);
    if (passesAll) return { position: this.size, lines: this.#total! };
    let lines = 0;
    let lineStart = from;
    let position = from;
    while (lines < count && position < Math.min(until, this.size)) {
      const { start, bytes, units } = this.#held(position) ?? await this.#load(position);
      const end = Math.min(units.length, (until - start) / this.width);
      const lineFeed = this.#lineFeed;
      for (let index = (position - start) / this.width; index < end; index++) {
        if (units[index] !== lineFeed) continue;
        lineStart = start + (index + 1) * this.width;
        if (++lines === count) return { position: lineStart, lines };
      }
      position = Math.min(until, start + bytes.length);
    }
    return { position, lines: position > lineStart && position < until ? lines + 1 : lines };
  }

  /** Goes back over up to `count` lines from `from`, which is the end of a line. */
  async backward(from: number, count: number): Promise<Reached> {
    if (from <= this.start || count === 0) return { position: from, lines: 0 };
    let lines = 0;
    // The unit just before `from` belongs to the first line passed, whether or not it is a line feed.
    let position = (Math.ceil(from / this.width) - 1) * this.width;
    while (position > this.start) {
      const { start, units } = this.#held(position - 1) ?? await this.#load(position - 1);
      for (let index = (position - start) / this.width - 1; index >= 0; index--) {
        if (units[index] !== this.#lineFeed) continue;
        if (++lines === count) return { position: start + (index + 1) * this.width, lines };
      }
      position = start;
    }
    return { position: this.start, lines: lines + 1 };
  }

  async bytes(from: number, to: number): Promise<Uint8Array> {
    const parts: Uint8Array[] = [];
    for (let position = from; position < Math.min(to, this.size);) {
      const { start, bytes } = this.#held(position) ?? await this.#load(position);
      parts.push(bytes.subarray(position - start, to - start));
      position = start + BLOCK_BYTES;
    }
    return parts.length === 1 ? parts[0] : Buffer.concat(parts);
  }

  #held(position: number): Block | undefined {
    return this.#block?.start === position - position % BLOCK_BYTES ? this.#block : undefined;
  }

  async #load(position: number): Promise<Block> {
    await this.job.yieldIfDue();
    const start = position - position % BLOCK_BYTES;
    const wanted = Math.max(0, Math.min(BLOCK_BYTES, this.size - start));
    const bytes = this.source.read(start, wanted);
    if (bytes.length < wanted) this.#size = start + bytes.length;
    return this.#block = { start, bytes, units: unitsOf(bytes, this.width) };
  }
}

/**
 * The lines of a file as an edit counts them: they end in CR if there is no LF. Only as much as could be edited is
 * searched for one.
 */
export async function linesOf(
  source: ByteSource,
  codec: Codec,
  start: number,
  job: Job,
): Promise<{ lines: LineReader; terminator: "\n" | "\r" }> {
  const occurs = async (lines: LineReader): Promise<boolean> =>
    (await lines.forward(start, 1, Math.min(source.size, LIMITS.editedFile.value))).lines > 0;
  const byLf = new LineReader(source, codec.newline, start, job);
  if (await occurs(byLf)) return { lines: byLf, terminator: "\n" };
  const byCr = new LineReader(source, codec.encode("\r"), start, job);
  return await occurs(byCr) ? { lines: byCr, terminator: "\r" } : { lines: byLf, terminator: "\n" };
}
