// The zip around an Office, OpenDocument or EPUB file. It is synchronous, so that a time limit can stop it.
import { crc32, inflateRawSync } from "node:zlib";
import { LIMITS } from "../../base/limits.ts";
import { damaged, encrypted, pastLimit } from "./failures.ts";

const END_OF_DIRECTORY = 0x06054b50;
const ZIP64_LOCATOR = 0x07064b50;
const DIRECTORY_ENTRY = 0x02014b50;
const IN_ZIP64_FIELD = 0xffffffff;
const STORED = 0;

export interface ZipMember {
  name: string;
  /** 0 for stored, 8 for deflated. */
  method: number;
  crc: number;
  /** Its size once inflated. */
  size: number;
  isEncrypted: boolean;
  /** Its bytes as they lie in the zip. */
  packed: Uint8Array;
}

export class Zip {
  /** In the order of the zip's directory. */
  readonly members: readonly ZipMember[];
  readonly #byName: Map<string, ZipMember>;
  readonly #counted = new Set<ZipMember>();
  #inflatedBytes = 0;

  constructor(bytes: Uint8Array) {
    try {
      this.members = readDirectory(bytes);
    } catch (error) {
      throw error instanceof RangeError ? damaged("its list of parts is cut short", error) : error;
    }
    this.#byName = new Map(this.members.map((member) => [keyOf(member.name), member]));
  }

  /** Finds a member as Office does: in any letter case, and with either slash. */
  member(name: string): ZipMember | undefined {
    return this.#byName.get(keyOf(name));
  }

  /** A member's bytes, checked against its size and checksum. */
  bytes(name: string): Uint8Array {
    const member = this.member(name);
    if (!member) throw damaged(`its part ${name} is missing`);
    if (member.isEncrypted) throw encrypted();
    if (!this.#counted.has(member)) this.#inflatedBytes += member.size;
    this.#counted.add(member);
    if (this.#inflatedBytes > LIMITS.documentInflated.value) {
      throw pastLimit("The document's unpacked XML", LIMITS.documentInflated);
    }
    const bytes = inflate(member);
    if (bytes.length !== member.size || crc32(bytes) !== member.crc) {
      throw damaged(`its part ${name} does not match its checksum`);
    }
    return bytes;
  }

  /** A member as text, without its BOM. */
  text(name: string): string {
    const bytes = this.bytes(name);
    const encoding = bytes[0] === 0xff ? "utf-16le" : bytes[0] === 0xfe ? "utf-16be" : "utf-8";
    return new TextDecoder(encoding).decode(bytes);
  }
}

function keyOf(name: string): string {
  return name.replaceAll("\\", "/").replace(/^\//, "").toLowerCase();
}

function inflate({ name, method, packed, size }: ZipMember): Uint8Array {
  if (method === STORED) return packed;
  try {
    return inflateRawSync(packed, { maxOutputLength: size + 1, chunkSize: Math.max(size + 1, 64) });
  } catch (error) {
    throw damaged(`its part ${name} cannot be unpacked`, error);
  }
}

/** Throws a RangeError where an offset leads outside the file. */
function readDirectory(bytes: Uint8Array): ZipMember[] {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const u16 = (at: number): number => view.getUint16(at, true);
  const u32 = (at: number): number => view.getUint32(at, true);
  const u64 = (at: number): number => Number(view.getBigUint64(at, true));

  let end = bytes.length - 22;
  while (end >= 0 && u32(end) !== END_OF_DIRECTORY) end--;
  if (end < 0) throw damaged("its end is missing");
  const end64 = end >= 20 && u32(end - 20) === ZIP64_LOCATOR ? u64(end - 12) : undefined;
  const count = end64 === undefined ? u16(end + 10) : u64(end64 + 32);
  if (count > LIMITS.documentParts.value) throw pastLimit("The number of the document's parts", LIMITS.documentParts);

  const members: ZipMember[] = [];
  const decoder = new TextDecoder();
  let at = end64 === undefined ? u32(end + 16) : u64(end64 + 48);
  while (members.length < count) {
    if (u32(at) !== DIRECTORY_ENTRY) throw damaged("its list of parts is broken");
    const nameEnd = at + 46 + u16(at + 28);
    const extraEnd = nameEnd + u16(at + 30);
    // The zip64 field has the id 1, and holds only those of the three numbers that did not fit.
    let wide = nameEnd;
    while (wide < extraEnd && u16(wide) !== 1) wide += 4 + u16(wide + 2);
    wide -= 4;
    const [size, packedSize, header] = [24, 20, 42].map((field) => {
      if (u32(at + field) !== IN_ZIP64_FIELD) return u32(at + field);
      wide += 8;
      return u64(wide);
    });
    const start = header + 30 + u16(header + 26) + u16(header + 28);
    members.push({
      name: decoder.decode(bytes.subarray(at + 46, nameEnd)),
      method: u16(at + 10),
      crc: u32(at + 16),
      size,
      isEncrypted: (u16(at + 8) & 1) === 1,
      packed: bytes.subarray(start, start + packedSize),
    });
    at = extraEnd + u16(at + 32);
  }
  return members;
}
