// Tells archives from other files, without loading the libraries that open them.
import { Buffer } from "node:buffer";

export type ArchiveFormat = "zip" | "tar" | "tar.gz";

export const ARCHIVE_TYPES: Record<ArchiveFormat, string> = {
  zip: "application/zip",
  tar: "application/x-tar",
  "tar.gz": "application/gzip",
};

/** How much of a file `archiveFormat` needs. */
export const SIGNATURE_BYTES = 512;

/** The format that a name promises. */
export function formatByName(name: string): ArchiveFormat | undefined {
  if (/\.(zip|jar|war|whl|nupkg|vsix)$/i.test(name)) return "zip";
  if (/\.(tar\.gz|tgz)$/i.test(name)) return "tar.gz";
  return /\.tar$/i.test(name) ? "tar" : undefined;
}

/** The format that a file really has. A browser may have unpacked a .tar.gz on download and kept its name. */
export function archiveFormat(name: string, head: Uint8Array): ArchiveFormat | undefined {
  const start = Buffer.from(head.subarray(0, SIGNATURE_BYTES)).toString("latin1");
  if (start.startsWith("PK\x03\x04") || start.startsWith("PK\x05\x06")) return "zip";
  if (start.startsWith("\x1f\x8b")) return "tar.gz";
  // The oldest tar files have no signature.
  return start.startsWith("ustar", 257) || (formatByName(name) === "tar" && start.includes("\0")) ? "tar" : undefined;
}
