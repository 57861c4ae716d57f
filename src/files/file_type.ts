// deno-lint-ignore-file no-control-regex
import { Buffer } from "node:buffer";
import { extname } from "node:path";
import { isPdf } from "../text/encoding/sniff.ts";

export interface FileType {
  mimeType: string;
  /** Set for the formats that models accept as media. Another format in a media block fails the client's request. */
  media?: "image" | "audio";
}

interface Format extends FileType {
  /** Matches the first bytes, read as Latin-1. */
  signature: RegExp;
  extensions: string;
}

const FORMATS: readonly Format[] = [
  { signature: /^\x89PNG/, extensions: "png", mimeType: "image/png", media: "image" },
  { signature: /^\xff\xd8\xff/, extensions: "jpg jpeg", mimeType: "image/jpeg", media: "image" },
  { signature: /^GIF8[79]a/, extensions: "gif", mimeType: "image/gif", media: "image" },
  { signature: /^RIFF.{4}WEBP/s, extensions: "webp", mimeType: "image/webp", media: "image" },
  { signature: /^RIFF.{4}WAVE/s, extensions: "wav", mimeType: "audio/wav", media: "audio" },
  { signature: /^(ID3|\xff[\xe2\xe3\xf2\xf3\xfa\xfb])/, extensions: "mp3", mimeType: "audio/mpeg", media: "audio" },
  { signature: /^OggS/, extensions: "ogg oga opus", mimeType: "audio/ogg", media: "audio" },
  { signature: /^fLaC/, extensions: "flac", mimeType: "audio/flac", media: "audio" },
  { signature: /^.{4}ftypM4A/s, extensions: "m4a", mimeType: "audio/mp4", media: "audio" },
  { signature: /^.{4}ftyp(heic|heix|mif1)/s, extensions: "heic", mimeType: "image/heic" },
  { signature: /^.{4}ftypavif/s, extensions: "avif", mimeType: "image/avif" },
  { signature: /^.{4}ftyp/s, extensions: "mp4 mov", mimeType: "video/mp4" },
  { signature: /^BM.{4}\0{4}/s, extensions: "bmp", mimeType: "image/bmp" },
  { signature: /^(II\*\0|MM\0\*)/, extensions: "tif tiff", mimeType: "image/tiff" },
  { signature: /^%PDF-/, extensions: "pdf", mimeType: "application/pdf" },
  { signature: /^PK\x03\x04/, extensions: "zip", mimeType: "application/zip" },
  { signature: /^\x1f\x8b/, extensions: "gz tgz", mimeType: "application/gzip" },
  { signature: /^\x7fELF/, extensions: "so", mimeType: "application/x-elf" },
  { signature: /^MZ/, extensions: "exe dll", mimeType: "application/vnd.microsoft.portable-executable" },
  { signature: /^\0asm/, extensions: "wasm", mimeType: "application/wasm" },
  { signature: /^SQLite format 3\0/, extensions: "db sqlite", mimeType: "application/vnd.sqlite3" },
];
const BY_EXTENSION = new Map(FORMATS.flatMap((format) => format.extensions.split(" ").map((name) => [name, format])));

function formatOf(head: Uint8Array): Format | undefined {
  const start = Buffer.from(head.subarray(0, 16)).toString("latin1");
  return FORMATS.find(({ signature }) => signature.test(start));
}

/** The type of a binary file, from its first bytes. */
export function binaryType(head: Uint8Array): FileType {
  return formatOf(head) ?? { mimeType: "application/octet-stream" };
}

/**
 * Whether a file is in a binary format, even if its bytes pass for text, as some PDFs do. Text may begin like a
 * signature, so the name has to agree, except for a PDF that has its header and an object.
 */
export function isBinaryFormat(name: string, head: Uint8Array): boolean {
  if (isPdf(head)) return true;
  const named = BY_EXTENSION.get(extname(name).slice(1).toLowerCase());
  return named !== undefined && named === formatOf(head);
}
