import { createHash } from "node:crypto";

/** The whole SHA-256 in hex: the key of a content in the store. */
export function sha256(bytes: Uint8Array): string {
  return createHash("sha256").update(bytes).digest("hex");
}

/** The `content_hash` that callers see. */
export function shortHash(fullHash: string): string {
  return fullHash.slice(0, 16);
}
