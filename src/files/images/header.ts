// deno-lint-ignore-file no-control-regex
import { Buffer } from "node:buffer";
import { latin1 } from "../../text/encoding/latin1.ts";

export interface ImageHeader {
  /** As stored, before any turn. */
  width: number;
  height: number;
  /** False if the file is cut short. A decoder would fill in the rest without a word. */
  isWhole: boolean;
  mayBeTransparent: boolean;
}

/** An EXIF orientation entry other than "upright", in either byte order. */
const TURNED = /\x01\x12\0\x03\0\0\0\x01\0[\x02-\x08]|\x12\x01\x03\0\x01\0\0\0[\x02-\x08]/;
const JPEG_END = Buffer.from([0xff, 0xd9]);

const HEADERS: Record<string, (file: Buffer) => ImageHeader | undefined> = {
  "image/png": (file) => ({
    width: file.readUInt32BE(16),
    height: file.readUInt32BE(20),
    isWhole: file.lastIndexOf("IEND") > 0,
    mayBeTransparent: (file[25] & 4) !== 0 || file.subarray(0, file.indexOf("IDAT")).includes("tRNS"),
  }),
  "image/gif": (file) => ({
    width: file.readUInt16LE(6),
    height: file.readUInt16LE(8),
    isWhole: file.subarray(-16).includes("\0;"),
    mayBeTransparent: true,
  }),
  "image/bmp": (file) => ({
    width: file.readInt32LE(18),
    height: Math.abs(file.readInt32LE(22)),
    isWhole: file.length >= file.readUInt32LE(2),
    mayBeTransparent: false,
  }),
  "image/jpeg": jpegHeader,
  "image/webp": webpHeader,
};

export function canDecode(mimeType: string): boolean {
  return mimeType in HEADERS;
}

/** Undefined if the header is broken. */
export function imageHeader(bytes: Uint8Array, mimeType: string): ImageHeader | undefined {
  try {
    const header = HEADERS[mimeType](Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length));
    return header && header.width > 0 && header.height > 0 ? header : undefined;
  } catch (error) {
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}

/** It may say yes wrongly, which only costs a needless decoding. */
export function mayBeTurned(bytes: Uint8Array): boolean {
  return TURNED.test(latin1(bytes));
}

/** Steps over the segments, since a thumbnail inside one has a size and an end of its own. */
function jpegHeader(file: Buffer): ImageHeader | undefined {
  for (let at = file.indexOf(0xff, 2); at > 0;) {
    const marker = file[at + 1];
    const isFrame = marker >= 0xc0 && marker <= 0xcf && ![0xc4, 0xc8, 0xcc].includes(marker);
    if (isFrame) {
      const [height, width] = [file.readUInt16BE(at + 5), file.readUInt16BE(at + 7)];
      return { width, height, isWhole: file.includes(JPEG_END, at), mayBeTransparent: false };
    }
    at = file.indexOf(0xff, marker === 0xff ? at + 1 : at + 2 + file.readUInt16BE(at + 2));
  }
  return undefined;
}

function webpHeader(file: Buffer): ImageHeader {
  const isWhole = file.length >= file.readUInt32LE(4) + 8;
  switch (file.toString("latin1", 12, 16)) {
    case "VP8X": {
      const [width, height] = [24, 27].map((at) => file.readUIntLE(at, 3) + 1);
      return { width, height, isWhole, mayBeTransparent: (file[20] & 0x10) !== 0 };
    }
    case "VP8L": {
      const bits = file.readUInt32LE(21);
      const [width, height] = [bits, bits >>> 14].map((field) => (field & 0x3fff) + 1);
      return { width, height, isWhole, mayBeTransparent: (bits >>> 28 & 1) === 1 };
    }
    default: {
      const [width, height] = [26, 28].map((at) => file.readUInt16LE(at) & 0x3fff);
      return { width, height, isWhole, mayBeTransparent: false };
    }
  }
}
