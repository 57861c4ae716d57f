import { LIMITS } from "../base/limits.ts";
import { Queue } from "../base/queue.ts";
import { writeAll, type Writer } from "../base/write_all.ts";

/** With more than this unwritten, the output is backed up. Characters stand in for bytes. */
const HIGH_WATER_MARK = LIMITS.unreadOutput.value;

/** Writes lines in order and asynchronously, and tells when the reader has fallen behind. */
export class Output {
  readonly #writes = new Queue();
  #unwritten = 0;
  #drain?: PromiseWithResolvers<void>;

  constructor(private readonly writer: Writer) {}

  get isBackedUp(): boolean {
    return this.#drain !== undefined;
  }

  /** Resolves once the output is not backed up. */
  drained(): Promise<void> {
    return this.#drain?.promise ?? Promise.resolve();
  }

  /** Resolves once every line given so far is written, or has failed. */
  flushed(): Promise<void> {
    return this.#writes.run(() => {});
  }

  async write(line: string): Promise<void> {
    this.#unwritten += line.length;
    if (this.#unwritten > HIGH_WATER_MARK) this.#drain ??= Promise.withResolvers();
    try {
      await this.#writes.run(() => writeAll(this.writer, line));
    } finally {
      this.#unwritten -= line.length;
      if (this.#unwritten <= HIGH_WATER_MARK) {
        this.#drain?.resolve();
        this.#drain = undefined;
      }
    }
  }
}
