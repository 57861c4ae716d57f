import { createHash } from "node:crypto";
import { LIMITS } from "../base/limits.ts";
import type { AllowedPath } from "../disk/allowed_path.ts";
import { unlessAbsent } from "../disk/failure.ts";
import { FileReader } from "../disk/reading.ts";
import type { LineSpan } from "../journal/shown_lines.ts";
import { shortHash } from "../text/hash.ts";
import type { Job } from "../threads/job.ts";
import type { FileContext } from "./context.ts";
import { FileDecoder, type TextFormat } from "./decoder.ts";
import { binaryType, type FileType } from "./file_type.ts";
import { BLOCK_BYTES, type ByteSource, type LineReader, linesOf } from "./line_reader.ts";

const SAMPLE_BYTES = 64 * 1024;

/** The bytes that each call has read. It spans files, because reported progress must never go down. */
const bytesRead = new WeakMap<Job, number>();

export interface Text extends TextFormat {
  lines: LineReader;
  /** The last character of each line. */
  terminator: "\n" | "\r";
}

/** A regular file that is open for reading: held in memory if it is small, streamed if not. */
export class OpenFile implements ByteSource {
  /** The lines that this call shows the client. */
  readonly shownLines: LineSpan[] = [];

  private constructor(
    readonly path: AllowedPath,
    private readonly reader: Pick<FileReader, "size" | "read" | typeof Symbol.dispose>,
    private readonly held: Uint8Array | undefined,
    private readonly context: FileContext,
  ) {}

  /** Throws NOT_FOUND or NOT_A_FILE before it opens anything. */
  static open(path: AllowedPath, context: FileContext): OpenFile {
    const reader = unlessAbsent(() => FileReader.open(path));
    if (!reader) throw context.policy.notFound(path);
    try {
      const small = reader.size <= Math.max(LIMITS.hashedRead.value, context.settings.maxResponseSize);
      return new OpenFile(path, reader, small ? reader.read(0, reader.size) : undefined, context);
    } catch (error) {
      reader[Symbol.dispose]();
      throw error;
    }
  }

  /** Bytes that are not a file on disk, such as an archive's member. Do not ask for their `revealHash`. */
  static inMemory(path: AllowedPath, bytes: Uint8Array, context: FileContext): OpenFile {
    const read = (start: number, length: number): Uint8Array => bytes.subarray(start, start + length);
    return new OpenFile(path, { size: bytes.length, read, [Symbol.dispose](): void {} }, bytes, context);
  }

  get size(): number {
    return this.held?.length ?? this.reader.size;
  }

  /** Whether the file is held in memory, so that a pass over it is cheap. */
  get small(): boolean {
    return this.held !== undefined;
  }

  read(start: number, length: number): Uint8Array {
    if (this.held) return this.held.subarray(start, start + length);
    const { job } = this.context;
    const progress = (bytesRead.get(job) ?? 0) + length;
    bytesRead.set(job, progress);
    job.report({ progress, message: `Reading ${this.path.shown}` });
    return this.reader.read(start, length);
  }

  /** The file as text, or else its type. `requested` is the caller's encoding, and makes any file text. */
  async content(requested?: string): Promise<Text | FileType> {
    const head = this.held ?? this.read(0, SAMPLE_BYTES);
    const format = await new FileDecoder(this.path, this.context, requested).format(head, { partial: !this.small });
    if (!format) return binaryType(head);
    return { ...format, ...await linesOf(this, format.codec, format.encoding.bomLength, this.context.job) };
  }

  /**
   * Detects a large file's encoding again, from the whole lines between `start` and `end`. The first detection saw only
   * its head, which may be plain ASCII in any encoding. Undefined if the encoding stands.
   */
  async reconsider(text: Text, start: number, end: number): Promise<Text | undefined> {
    if (this.small || text.encoding.label !== "utf-8" || text.encoding.bomLength > 0) return undefined;
    const sample = this.read(start, Math.min(end - start, 4 * BLOCK_BYTES));
    const head = this.reader.read(0, SAMPLE_BYTES);
    const format = await new FileDecoder(this.path, this.context).format(sample, { partial: true, head });
    if (!format || format.encoding.label === "utf-8") return undefined;
    return format.codec.newline.length === 1 ? { ...text, ...format } : undefined;
  }

  /** The `content_hash` to show the caller. It also records that the caller has seen the file in this state. */
  async revealHash(): Promise<string> {
    const hash = createHash("sha256");
    for (let start = 0; start < this.size; start += BLOCK_BYTES) {
      await this.context.job.yieldIfDue();
      hash.update(this.read(start, Math.min(BLOCK_BYTES, this.size - start)));
    }
    const full = hash.digest("hex");
    this.context.journal.seen.note(this.path, full);
    return shortHash(full);
  }

  [Symbol.dispose](): void {
    this.reader[Symbol.dispose]();
  }
}
