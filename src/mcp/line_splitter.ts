import { Buffer } from "node:buffer";

const NEWLINE = 0x0a;
const EDGE_BYTES = 1024;

/** All that is kept of a line over the limit. */
export interface LongLine {
  head: string;
  tail: string;
  size: number;
}

export type Line = Uint8Array | LongLine;

/** The two ends of a line, decoded leniently. */
export function edgesOf(line: Uint8Array): LongLine {
  const [head, tail] = [line.subarray(0, EDGE_BYTES), line.subarray(-EDGE_BYTES)];
  return { head: Buffer.from(head).toString(), tail: Buffer.from(tail).toString(), size: line.length };
}

/** Cuts a stream into lines in linear time: each byte is scanned once, and a line's pieces are joined once. */
export class LineSplitter {
  #pieces: Uint8Array[] = [];
  #size = 0;
  /** Set once the current line is over the limit. From then on `#pieces` holds only its tail. */
  #head?: string;

  constructor(private readonly limit: number) {}

  /** The lines that `chunk` completes, without their LF. Read them before `chunk` is used again. */
  *push(chunk: Uint8Array): Generator<Line> {
    let start = 0;
    for (let end; (end = chunk.indexOf(NEWLINE, start)) !== -1; start = end + 1) {
      const piece = chunk.subarray(start, end);
      const isWholeLine = this.#size === 0 && piece.length <= this.limit;
      if (!isWholeLine) this.#keep(piece);
      yield isWholeLine ? piece : this.take();
    }
    if (start < chunk.length) this.#keep(Buffer.from(chunk.subarray(start)));
  }

  /** Removes and returns the current line, complete or not. */
  take(): Line {
    const bytes = Buffer.concat(this.#pieces);
    const line = this.#head === undefined ? bytes : { head: this.#head, tail: bytes.toString(), size: this.#size };
    this.#pieces = [];
    this.#size = 0;
    this.#head = undefined;
    return line;
  }

  #keep(piece: Uint8Array): void {
    this.#pieces.push(piece);
    this.#size += piece.length;
    if (this.#size <= this.limit) return;
    const kept = Buffer.concat(this.#pieces);
    this.#head ??= kept.toString("utf8", 0, EDGE_BYTES);
    this.#pieces = [kept.subarray(-EDGE_BYTES)];
  }
}
