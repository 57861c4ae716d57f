// Bytes that may be too many to hold in memory.
import { createHash } from "node:crypto";
import type { AllowedPath } from "./allowed_path.ts";
import { FileReader } from "./reading.ts";

const CHUNK_BYTES = 1024 * 1024;

/** The bytes themselves, or a file that holds just them. */
export type Bytes = Uint8Array | { path: AllowedPath; length: number };

/** The bytes in order. A chunk is good only until the next is taken. */
export function* chunksOf(bytes: Bytes): Generator<Uint8Array> {
  if (bytes instanceof Uint8Array) {
    yield bytes;
    return;
  }
  using reader = FileReader.open(bytes.path);
  const buffer = new Uint8Array(CHUNK_BYTES);
  for (let start = 0, count; (count = reader.readInto(buffer, start)) > 0; start += count) {
    yield buffer.subarray(0, count);
  }
}

export function hashOfBytes(bytes: Bytes): string {
  const hash = createHash("sha256");
  for (const chunk of chunksOf(bytes)) hash.update(chunk);
  return hash.digest("hex");
}

/** Reads parts of the bytes. A part is good only until the next is read. */
export function openBytes(bytes: Bytes): Disposable & { read(start: number, length: number): Uint8Array } {
  if (bytes instanceof Uint8Array) {
    return { read: (start, length) => bytes.subarray(start, start + length), [Symbol.dispose]() {} };
  }
  const reader = FileReader.open(bytes.path);
  let buffer = new Uint8Array();
  return {
    read(start, length): Uint8Array {
      if (buffer.length !== length) buffer = new Uint8Array(length);
      return buffer.subarray(0, reader.readInto(buffer, start));
    },
    [Symbol.dispose]: () => reader[Symbol.dispose](),
  };
}
