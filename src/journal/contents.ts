import type { AllowedPath } from "../disk/allowed_path.ts";
import type { Database } from "../disk/changing/database.ts";
import { createFile } from "../disk/changing/files.ts";
import { removeTree, syncFolder } from "../disk/changing/folders.ts";
import { unlessAbsent } from "../disk/failure.ts";
import { list, readBytes } from "../disk/reading.ts";
import { ToolError } from "../errors.ts";
import type { JournalPaths } from "../policy/journal_paths.ts";
import { sha256 } from "../text/hash.ts";
import type { Content } from "./steps.ts";

/** A larger content would be written twice, to the log and then to the database. */
const LARGEST_IN_DATABASE = 256 * 1024;

/** File contents, kept once each by hash: small ones in the database, large ones as files beside it. */
export class Contents {
  constructor(private readonly database: Database, private readonly paths: JournalPaths) {}

  /** Writes the large ones. Do it before `insert`, so that no row names a file that is not there. */
  async writeFiles(contents: Content[], bytesOf: (content: Content) => Uint8Array): Promise<void> {
    const large = contents.filter((content) => content.size > LARGEST_IN_DATABASE && !this.#has(content.hash));
    for (const content of large) {
      const temp = this.#file(`${content.hash}.part`);
      await removeTree(temp);
      await createFile(this.#file(content.hash), temp, bytesOf(content), 0o600);
    }
    if (large.length > 0) syncFolder(this.paths.inStore("contents"));
  }

  /** Call it inside the transaction that records the change. */
  insert(change: number, contents: Content[], bytesOf: (content: Content) => Uint8Array): void {
    for (const content of contents) {
      if (!this.#has(content.hash)) {
        const bytes = content.size > LARGEST_IN_DATABASE ? null : bytesOf(content);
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
    throw new ToolError(
      "IO",
      "A saved version is missing from the store or damaged.",
      "Pick another change from backup list.",
    );
  }

  bytesInFiles(): number {
    return this.database.value<number>("SELECT sum(size) FROM contents WHERE bytes IS NULL") ?? 0;
  }

  /** Drops those of `hashes` that no change uses. True if that leaves a file for `removeStrayFiles`. */
  dropUnused(hashes: string[]): boolean {
    const drop = `DELETE FROM contents WHERE hash = ?1 AND NOT EXISTS (SELECT 1 FROM content_uses WHERE hash = ?1)
      RETURNING size`;
    return hashes.map((hash) => this.database.value<number>(drop, hash) ?? 0).some((size) =>
      size > LARGEST_IN_DATABASE
    );
  }

  /** Call it under the lock. */
  async removeStrayFiles(): Promise<void> {
    for (const { name } of list(this.paths.inStore("contents"))) {
      if (!this.#has(name)) await removeTree(this.#file(name));
    }
  }

  #has(hash: string): boolean {
    return this.database.value("SELECT 1 FROM contents WHERE hash = ?", hash) !== undefined;
  }

  #file(name: string): AllowedPath {
    return this.paths.inStore("contents", name);
  }
}
