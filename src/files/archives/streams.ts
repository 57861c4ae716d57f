// Streams that let other calls run between their chunks.
import type { Job } from "../../threads/job.ts";
import type { ByteSource } from "../line_reader.ts";

const CHUNK_BYTES = 256 * 1024;

export async function* chunksOf(source: ByteSource, job: Job): AsyncGenerator<Uint8Array> {
  for (let start = 0; start < source.size; start += CHUNK_BYTES) {
    await job.yieldIfDue();
    yield source.read(start, Math.min(CHUNK_BYTES, source.size - start));
  }
}

/** Takes exactly `size` bytes. `bytes` throws if fewer came, and the stream fails as soon as more do. */
export function collector(size: number, job: Job): { writable: WritableStream<Uint8Array>; bytes(): Uint8Array } {
  const buffer = new Uint8Array(size);
  let filled = 0;
  const write = async (chunk: Uint8Array): Promise<void> => {
    if (filled + chunk.length > size) throw new Error("A member is longer than its header says");
    buffer.set(chunk, filled);
    filled += chunk.length;
    await job.yieldIfDue();
  };
  return {
    writable: new WritableStream({ write }),
    bytes(): Uint8Array {
      if (filled < size) throw new Error("A member is shorter than its header says");
      return buffer;
    },
  };
}
