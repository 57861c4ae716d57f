// The signatures of one root's files: saved segments, and the latest in memory. Ids count up, and are never reused.
import { rmSync } from "node:fs";
import { ALL_BLOCKS, bitOf, type Needles, UNSIGNED } from "../../threads/index_messages.ts";
import type { CacheFolder } from "./cache_folder.ts";
import { gramsOf, hasGrams } from "./grams.ts";
import { Segment, type SignedFile } from "./segment.ts";
import { signFile, stampOf } from "./sign_file.ts";

const SEGMENT = { fewestFiles: 500, mostFiles: 20_000, mostBytes: 12 * 1024 ** 2 };

export class Signatures {
  readonly #saved: { firstId: number; segment: Segment }[] = [];
  #unsaved: SignedFile[] = [];
  #unsavedBytes = 0;
  #firstUnsavedId = UNSIGNED + 1;
  readonly #idByStamp = new Map<string, number>();
  /** The latest id given out for each inode. */
  readonly #idByInode = new Map<number, number>();
  /** Files that have gained a hard link, through which they can change unseen. */
  readonly #linkedIds = new Set<number>();

  constructor(private readonly cache: CacheFolder) {}

  get files(): number {
    return this.#idByInode.size;
  }

  /** Takes in a saved segment, or removes it if it is damaged. Call it before the first `sign`. */
  load(path: string): void {
    try {
      const { segment, stamps } = Segment.load(path);
      for (const [index, stamp] of stamps.entries()) {
        if (!this.#idByStamp.has(stamp)) this.#idByStamp.set(stamp, this.#firstUnsavedId + index);
      }
      this.#add(segment);
    } catch {
      rmSync(path, { force: true, recursive: true });
    }
  }

  /** The id of the file's present contents. It is read only if its stamp is unknown. */
  sign(path: string): number {
    if (this.#unsavedBytes >= SEGMENT.mostBytes || this.#unsaved.length >= SEGMENT.mostFiles) this.#writeSegment();
    try {
      const lookedAt = Date.now();
      const info = Deno.lstatSync(path);
      if (!info.isFile) return UNSIGNED;
      if (info.nlink !== 1) {
        this.#linkedIds.add(this.#idByInode.get(info.ino!) ?? UNSIGNED);
        return UNSIGNED;
      }
      const id = this.#idByStamp.get(stampOf(info)) ?? this.#keep(signFile(path, info, lookedAt));
      if (id !== UNSIGNED) this.#idByInode.set(info.ino!, id);
      return id;
    } catch {
      // The search meets the same failure, and reports it.
      return UNSIGNED;
    }
  }

  /** A few files are quicker to read again after a restart than a segment is to query. */
  save(): void {
    if (this.#unsaved.length >= SEGMENT.fewestFiles) this.#writeSegment();
  }

  /** Removes the segments in which most files are out of date. False if one of them was still in use. */
  removeOutdated(): boolean {
    const used = new Uint8Array(this.#firstUnsavedId);
    for (const id of this.#idByInode.values()) used[id] = 1;
    let isWhole = true;
    for (const saved of [...this.#saved]) {
      const { firstId, segment } = saved;
      const inUse = used.subarray(firstId, firstId + segment.files).reduce((sum, one) => sum + one, 0);
      if (inUse * 2 >= segment.files) continue;
      rmSync(segment.path, { force: true });
      this.#saved.splice(this.#saved.indexOf(saved), 1);
      if (inUse > 0) isWhole = false;
    }
    return isWhole;
  }

  /** By id, the blocks in which no needle can start. Throws if a segment is gone or has changed. */
  ruleOut({ literals, ignoreCase }: Needles): Uint32Array {
    const grams = literals.map((literal) => gramsOf(literal, ignoreCase));
    const ruledOut = new Uint32Array(this.#firstUnsavedId + this.#unsaved.length);
    for (const { firstId, segment } of this.#saved) {
      segment.findCandidates(grams, ruledOut.subarray(firstId, firstId + segment.files).fill(ALL_BLOCKS));
    }
    for (const [index, { isUtf8, signatures }] of this.#unsaved.entries()) {
      let blocks = ALL_BLOCKS;
      for (const [place, signature] of signatures.entries()) {
        if (grams.some(({ utf8, ascii }) => hasGrams(signature, isUtf8 ? utf8 : ascii))) blocks &= ~bitOf(place);
      }
      ruledOut[this.#firstUnsavedId + index] = blocks;
    }
    for (const id of this.#linkedIds) ruledOut[id] = 0;
    return ruledOut;
  }

  #keep(file: SignedFile | undefined): number {
    if (!file) return UNSIGNED;
    const id = this.#firstUnsavedId + this.#unsaved.length;
    this.#unsaved.push(file);
    for (const { byteLength } of file.signatures) this.#unsavedBytes += byteLength;
    return id;
  }

  #writeSegment(): void {
    this.cache.prepare();
    this.#add(Segment.write(this.cache.path, this.#unsaved));
    this.#unsaved = [];
    this.#unsavedBytes = 0;
  }

  #add(segment: Segment): void {
    this.#saved.push({ firstId: this.#firstUnsavedId, segment });
    this.#firstUnsavedId += segment.files;
  }
}
