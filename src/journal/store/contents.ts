import { ToolError } from "../../base/errors.ts";
import type { AllowedPath } from "../../disk/allowed_path.ts";
import type { Database } from "../../disk/changing/database.ts";
import { createFile } from "../../disk/changing/files.ts";
import { removeTree, syncFolder } from "../../disk/changing/folders.ts";
import { tryLock } from "../../disk/changing/lock.ts";
import { unlessAbsent } from "../../disk/failure.ts";
import { list, readBytes, stat } from "../../disk/reading.ts";
import { type Bytes, hashOfBytes } from "../../disk/stored_bytes.ts";
import type { JournalPaths } from "../../policy/journal_paths.ts";
import { sha256 } from "../../text/hash.ts";
import { Job } from "../../threads/job.ts";
import { isStreamed, type Streamed } from "../plan/streamed.ts";
import type { Content } from "../steps/steps.ts";
import { waitForLock } from "./locks.ts";

/** Larger contents are kept as files, since they would be written twice, to the log and then to the database. */
const LARGEST_IN_DATABASE = 256 * 1024;

/** Where a change that is being recorded gets its contents. A streamed one is larger than `LARGEST_IN_DATABASE`. */
export type ContentSource = (content: Content) => Uint8Array | Streamed;

/** File contents, kept once each by hash: small ones in the database, large ones as files beside it. */
export class Contents {
  /** Whether `contents/` may hold a file that no row names. A process that died may have left one. */
  #mayHaveOrphans = true;
  /** The large files whose hash is known to be right. Hashing is most of what a large change costs. */
  readonly #verified = new Set<string>();

  constructor(private readonly database: Database, private readonly paths: JournalPaths) {}

  /**
   * Writes the large ones. Do it before `insert`, so that no row names a file that is not there. Hold the result until
   * then: it keeps other processes from sweeping the files away.
   */
  async writeFiles(contents: Content[], sourceOf: ContentSource): Promise<Disposable> {
    using pin = new DisposableStack();
    const large = contents.filter((content) => content.size > LARGEST_IN_DATABASE);
    if (large.length > 0) pin.use(await waitForLock(this.#sweepLock, "shared", new Job()));
    const missing = large.filter((content) => !this.has(content.hash));
    for (const content of missing) {
      this.#mayHaveOrphans = true;
      const temp = this.#file(`${crypto.randomUUID()}.part`);
      const source = sourceOf(content);
      await createFile(this.#file(content.hash), temp, "chunks" in source ? source.chunks() : source, { mode: 0o600 });
      if ("chunks" in source) this.#verified.add(this.#stampOf(content));
    }
    if (missing.length > 0) syncFolder(this.paths.inStore("contents"));
    return pin.move();
  }

  /** Call it inside the transaction that records the change. */
  insert(change: number, contents: Content[], sourceOf: ContentSource): void {
    for (const content of contents) {
      if (!this.has(content.hash)) {
        const bytes = content.size > LARGEST_IN_DATABASE ? null : sourceOf(content) as Uint8Array;
        // An empty array can bind as NULL, which would mean "in a file".
        const value = content.size === 0 ? "coalesce(?, x'')" : "?";
        this.database.run(`INSERT INTO contents VALUES (?, ?, ${value})`, content.hash, content.size, bytes);
      }
      this.database.run("INSERT INTO content_uses VALUES (?, ?)", change, content.hash);
    }
  }

  read({ hash, size }: Content): Uint8Array {
    const bytes = size === 0
      ? new Uint8Array()
      : this.database.value<Uint8Array>("SELECT bytes FROM contents WHERE hash = ?", hash) ??
        unlessAbsent(() => readBytes(this.#file(hash)));
    if (bytes && sha256(bytes) === hash) return bytes;
    throw missingOrDamaged();
  }

  /** `read`, except that a content that is too large for that comes as its file. */
  open(content: Content): Bytes {
    if (!isStreamed(content)) return this.read(content);
    const bytes = { path: this.#file(content.hash), length: content.size };
    const stamp = this.#stampOf(content);
    if (!this.#verified.has(stamp) && unlessAbsent(() => hashOfBytes(bytes)) !== content.hash) throw missingOrDamaged();
    this.#verified.add(stamp);
    return bytes;
  }

  bytesInFiles(): number {
    return this.database.value<number>("SELECT sum(size) FROM contents WHERE bytes IS NULL") ?? 0;
  }

  /** Drops the rows of those `hashes` that no change uses. */
  dropUnused(hashes: string[]): void {
    const drop = `DELETE FROM contents WHERE hash = ?1 AND NOT EXISTS (SELECT 1 FROM content_uses WHERE hash = ?1)
      RETURNING size`;
    for (const hash of hashes) {
      if ((this.database.value<number>(drop, hash) ?? 0) > LARGEST_IN_DATABASE) this.#mayHaveOrphans = true;
    }
  }

  /** Removes the files that no row names. It is put off while another process is adding some. */
  async sweep(): Promise<void> {
    using lock = this.#mayHaveOrphans ? tryLock(this.#sweepLock, "exclusive") : undefined;
    if (!lock) return;
    const inFiles = this.database.all<{ hash: string }>("SELECT hash FROM contents WHERE bytes IS NULL");
    const named = new Set(inFiles.map((row) => row.hash));
    for (const { name } of list(this.paths.inStore("contents"))) {
      if (!named.has(name)) await removeTree(this.#file(name));
    }
    this.#mayHaveOrphans = false;
  }

  has(hash: string): boolean {
    return this.database.value("SELECT 1 FROM contents WHERE hash = ?", hash) !== undefined;
  }

  #stampOf({ hash }: Content): string {
    const info = stat(this.#file(hash));
    return `${hash} ${info?.size} ${info?.modified?.getTime()}`;
  }

  get #sweepLock(): AllowedPath {
    return this.paths.inStore("locks", "contents");
  }

  #file(name: string): AllowedPath {
    return this.paths.inStore("contents", name);
  }
}

function missingOrDamaged(): ToolError {
  return new ToolError(
    "IO",
    "A saved version is missing from the store or damaged.",
    "Pick another change from backup list.",
  );
}
