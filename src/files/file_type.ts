// deno-lint-ignore-file no-control-regex
import { Buffer } from "node:buffer";
import { extname } from "node:path";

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

/**
 * The type of a file that is not text; undefined for text. Text may begin like a signature, so where the bytes also
 * read as text the name has to agree.
 */
export function binaryType(name: string, head: Uint8Array, readsAsText: boolean): FileType | undefined {
  const named = BY_EXTENSION.get(extname(name).slice(1).toLowerCase());
  if (readsAsText && !named) return undefined;
  const start = Buffer.from(head.subarray(0, 16)).toString("latin1");
  const format = FORMATS.find(({ signature }) => signature.test(start));
  if (!readsAsText) return format ?? { mimeType: "application/octet-stream" };
  return format === named ? format : undefined;
}
