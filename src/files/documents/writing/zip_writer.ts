// Writes the zip of an Office file. Members that did not change are copied without being unpacked.
import { Buffer } from "node:buffer";
import { crc32, deflateRawSync } from "node:zlib";
import type { Zip, ZipMember } from "../zip.ts";

const VERSION = 20;
const UTF8_NAMES = 0x800;
const DEFLATED = 8;
/** 1 January 1980, as Office writes. It also makes the same edit give the same bytes. */
const DOS_DATE = 0x21;

function packed(name: string, bytes: Uint8Array): ZipMember {
  const sizes = { size: bytes.length, packed: deflateRawSync(bytes) };
  return { name, method: DEFLATED, crc: crc32(bytes), isEncrypted: false, ...sizes };
}

/** A new zip of XML parts, by name. */
export function newZip(parts: Record<string, Uint8Array>): Uint8Array {
  return writeZip(Object.entries(parts).map(([name, bytes]) => packed(name, bytes)));
}

/** `zip` with some parts replaced. A part that maps to undefined is removed. */
export function changedZip(zip: Zip, parts: ReadonlyMap<string, string | undefined>): Uint8Array {
  const changes = new Map([...parts].map(([name, xml]) => [zip.member(name), xml]));
  return writeZip(zip.members.flatMap((member) => {
    if (!changes.has(member)) return [member];
    const xml = changes.get(member)?.replace(/^(<\?xml[^>]*encoding=["'])UTF-16/i, "$1UTF-8");
    return xml === undefined ? [] : [packed(member.name, Buffer.from(xml))];
  }));
}

function u16(...values: number[]): Uint8Array {
  return new Uint8Array(Uint16Array.from(values).buffer);
}

function u32(...values: number[]): Uint8Array {
  return new Uint8Array(Uint32Array.from(values).buffer);
}

/** The limits on documents keep every number small enough for a plain zip. */
function writeZip(members: readonly ZipMember[]): Uint8Array {
  const body: Uint8Array[] = [];
  const entries: Uint8Array[] = [];
  let offset = 0;
  for (const { name, method, crc, size, packed } of members) {
    const nameBytes = Buffer.from(name);
    const common = [
      u16(VERSION, UTF8_NAMES, method, 0, DOS_DATE),
      u32(crc, packed.length, size),
      u16(nameBytes.length, 0),
    ];
    const header = Buffer.concat([u32(0x04034b50), ...common, nameBytes]);
    body.push(header, packed);
    entries.push(u32(0x02014b50), u16(VERSION), ...common, u16(0, 0, 0), u32(0, offset), nameBytes);
    offset += header.length + packed.length;
  }
  const directory = Buffer.concat(entries);
  const end = [u32(0x06054b50), u16(0, 0, members.length, members.length), u32(directory.length, offset), u16(0)];
  return Buffer.concat([...body, directory, ...end]);
}
