// An immutable file of signatures. Those of one size are stored bit-sliced, so a gram is one short read for all of them.
//
// Layout: the header's length in four bytes, the header as JSON, then each group's rows. The name is the SHA-256 sum.
import { Buffer } from "node:buffer";
import { createHash } from "node:crypto";
import { closeSync, fstatSync, openSync, readSync, type Stats, statSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { bitOf } from "../../threads/index_messages.ts";
import type { Grams, Signature } from "./grams.ts";

export const SEGMENT_SUFFIX = ".segment";
const LENGTH_BYTES = 4;

export interface SignedFile {
  /** Tells these contents from any others. Empty if the file was too new for that. */
  stamp: string;
  isUtf8: boolean;
  signatures: Signature[];
}

/** The blocks whose signatures have one size. Row N has bit N of each. */
interface Group {
  bits: number;
  isUtf8: boolean;
  /** For each block, the index of its file, and its place in that file. */
  owners: number[];
  places: number[];
}

interface Header {
  stamps: string[];
  groups: Group[];
}

export class Segment {
  private constructor(
    readonly path: string,
    readonly files: number,
    private readonly groups: readonly Group[],
    private readonly rowsStart: number,
    private readonly checked: Stats,
  ) {}

  /** It is not synced: a file that a crash has cut short fails its checksum. */
  static write(folder: string, files: readonly SignedFile[]): Segment {
    const blocks = files.flatMap(({ isUtf8, signatures }, owner) =>
      signatures.map((signature, place) => ({ isUtf8, signature, owner, place }))
    );
    const alike = [...Map.groupBy(blocks, ({ isUtf8, signature }) => `${isUtf8} ${signature.length}`).values()];
    const groups = alike.map((members): Group => ({
      bits: members[0].signature.length * 32,
      isUtf8: members[0].isUtf8,
      owners: members.map(({ owner }) => owner),
      places: members.map(({ place }) => place),
    }));
    const header = Buffer.from(JSON.stringify({ stamps: files.map(({ stamp }) => stamp), groups } satisfies Header));
    const rowsStart = LENGTH_BYTES + header.length;
    const bytes = Buffer.alloc(groups.reduce((sum, group) => sum + group.bits * rowBytes(group), rowsStart));
    bytes.writeUInt32LE(header.length);
    bytes.set(header, LENGTH_BYTES);
    let start = rowsStart;
    for (const [index, group] of groups.entries()) {
      transpose(alike[index].map(({ signature }) => signature), bytes.subarray(start), rowBytes(group));
      start += group.bits * rowBytes(group);
    }
    const temporary = join(folder, `${crypto.randomUUID()}.tmp`);
    const path = join(folder, createHash("sha256").update(bytes).digest("hex") + SEGMENT_SUFFIX);
    writeFileSync(temporary, bytes, { mode: 0o600 });
    Deno.renameSync(temporary, path);
    return new Segment(path, files.length, groups, rowsStart, statSync(path));
  }

  /** Throws if the file is damaged. */
  static load(path: string): { segment: Segment; stamps: string[] } {
    const file = openSync(path, "r");
    try {
      const checked = fstatSync(file);
      if (checksumOf(file) + SEGMENT_SUFFIX !== basename(path)) throw new Error(`${path} is damaged`);
      const length = readAt(file, Buffer.alloc(LENGTH_BYTES), 0).readUInt32LE();
      const { stamps, groups }: Header = JSON.parse(readAt(file, Buffer.alloc(length), LENGTH_BYTES).toString());
      return { segment: new Segment(path, stamps.length, groups, LENGTH_BYTES + length, checked), stamps };
    } finally {
      closeSync(file);
    }
  }

  /** Clears the bit of each block that may hold a literal. Throws if the segment has changed since its check. */
  findCandidates(literals: readonly Grams[], ruledOut: Uint32Array): void {
    const file = openSync(this.path, "r");
    try {
      let start = this.rowsStart;
      for (const group of this.groups) {
        for (const { utf8, ascii } of literals) {
          const passed = blocksWith(group.isUtf8 ? utf8 : ascii, group, file, start);
          for (let block = 0; passed && block < group.owners.length; block++) {
            if (passed[block >>> 3] & 1 << (block & 7)) ruledOut[group.owners[block]] &= ~bitOf(group.places[block]);
          }
        }
        start += group.bits * rowBytes(group);
      }
      const { size, mtimeMs } = fstatSync(file);
      if (size !== this.checked.size || mtimeMs !== this.checked.mtimeMs) throw new Error(`${this.path} has changed`);
    } finally {
      closeSync(file);
    }
  }
}

function rowBytes({ owners }: Group): number {
  return Math.ceil(owners.length / 8);
}

/** Word by word, so that the rows being written stay in the processor's cache. */
function transpose(signatures: readonly Signature[], rows: Uint8Array, width: number): void {
  for (let at = 0; at < signatures[0].length; at++) {
    for (let block = 0; block < signatures.length; block++) {
      for (let word = signatures[block][at]; word !== 0;) {
        const bit = 31 - Math.clz32(word);
        rows[(at * 32 + bit) * width + (block >>> 3)] |= 1 << (block & 7);
        word ^= 1 << bit;
      }
    }
  }
}

/** A bit for each block that has every gram. Undefined if none has. */
function blocksWith(hashes: readonly number[], group: Group, file: number, start: number): Uint8Array | undefined {
  const passed = new Uint8Array(rowBytes(group)).fill(0xff);
  const row = new Uint8Array(passed.length);
  for (const hash of hashes) {
    readAt(file, row, start + hash % group.bits * row.length);
    let any = 0;
    for (let at = 0; at < row.length; at++) {
      passed[at] &= row[at];
      any |= passed[at];
    }
    if (any === 0) return undefined;
  }
  return passed;
}

function readAt<Bytes extends Uint8Array>(file: number, into: Bytes, position: number): Bytes {
  if (readSync(file, into, 0, into.length, position) < into.length) throw new Error("a segment is cut short");
  return into;
}

function checksumOf(file: number): string {
  const hash = createHash("sha256");
  const piece = new Uint8Array(256 * 1024);
  for (;;) {
    const count = readSync(file, piece, 0, piece.length, null);
    if (count === 0) return hash.digest("hex");
    hash.update(piece.subarray(0, count));
  }
}
