import { Buffer } from "node:buffer";

/** One character for each byte, so that string code can work on bytes in any encoding. */
export function latin1(bytes: Uint8Array): string {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString("latin1");
}
