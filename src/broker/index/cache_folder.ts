// Where one root's index is saved in the store, and the limits on all such folders. History is never touched.
import { createHash } from "node:crypto";
import { readdirSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { DAY } from "../../base/settings.ts";
import type { IndexStatus } from "../../threads/index_messages.ts";
import type { Scope } from "../scope.ts";
import { fileSystemOf } from "./libc.ts";
import { SEGMENT_SUFFIX } from "./segment.ts";

/** Raise it when the grams, the stamps or the layout of a segment change. */
const FORMAT = 2;
const MOST_BYTES = 1024 ** 3;
const FEWEST_FREE_BYTES = 256 * 1024 ** 2;
const KEPT_UNUSED_MS = 14 * DAY;
/** A temporary file this old was left by a killed server. */
const LONGEST_WRITE_MS = 60_000;
const STATUS_FILE = "status.json";

export class CacheFolder {
  readonly path: string;

  /** Servers share a folder only if their rules agree, since a signature gives away a file's words. */
  constructor(root: string, private readonly scope: Scope) {
    const { rules, allowAllSecrets, allowedSecrets } = scope.settings;
    const key = JSON.stringify([FORMAT, root, rules, allowAllSecrets, allowedSecrets]);
    this.path = join(scope.store.path, "index", createHash("sha256").update(key).digest("hex").slice(0, 32));
  }

  /** Throws the reason if nothing should be saved now. */
  requireSpace(): void {
    const { path, problem } = this.scope.store;
    if (problem) throw new Error(`the store ${problem}`);
    if ((fileSystemOf(path)?.freeBytes ?? Infinity) < FEWEST_FREE_BYTES) {
      throw new Error("the store's disk has less than 256 MB free");
    }
  }

  /** Makes the folder and marks it as used. Removes other indexes, oldest first, that are unused or over the limit. */
  prepare(): void {
    this.requireSpace();
    Deno.mkdirSync(this.path, { recursive: true, mode: 0o700 });
    for (const { path, age } of entriesOf(this.path)) {
      if (path.endsWith(".tmp") && age > LONGEST_WRITE_MS) rmSync(path, { force: true });
    }
    utimesSync(this.path, new Date(), new Date());
    let total = bytesIn(this.path);
    if (total > MOST_BYTES) {
      rmSync(this.path, { recursive: true, force: true });
      throw new Error("it would take more than 1 GB");
    }
    for (const { path, age } of entriesOf(dirname(this.path))) {
      if (path === this.path) continue;
      total += bytesIn(path);
      if (age > KEPT_UNUSED_MS || total > MOST_BYTES) rmSync(path, { recursive: true, force: true });
    }
  }

  /** Newest first. */
  segments(): string[] {
    return entriesOf(this.path).map(({ path }) => path).filter((path) => path.endsWith(SEGMENT_SUFFIX));
  }

  /** Leaves word for `doctor`, which runs in another process. */
  noteStatus(status: IndexStatus): void {
    writeFileSync(join(this.path, STATUS_FILE), JSON.stringify(status), { mode: 0o600 });
  }

  notedStatus(): IndexStatus | undefined {
    try {
      const { state, reason, files } = JSON.parse(readFileSync(join(this.path, STATUS_FILE), "utf8"));
      return { state, reason, files };
    } catch {
      return undefined;
    }
  }
}

/** Newest first. Another server may remove any of it meanwhile. */
function entriesOf(folder: string): { path: string; size: number; age: number }[] {
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return [];
  const now = Date.now();
  return readdirSync(folder).flatMap((name) => {
    const path = join(folder, name);
    const info = statSync(path, { throwIfNoEntry: false });
    return info ? [{ path, size: info.size, age: now - info.mtimeMs }] : [];
  }).sort((a, b) => a.age - b.age);
}

function bytesIn(folder: string): number {
  return entriesOf(folder).reduce((sum, { size }) => sum + size, 0);
}
