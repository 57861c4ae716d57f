// The files of the audit log. Each user has a series of their own, which all of that user's servers share.
import { join } from "node:path";
import { LIMITS } from "../../base/limits.ts";
import { unlessAbsent } from "../../disk/failure.ts";

const OLD_FILES = 3;
const FIRST_STEM = "operations";
const LOCK_WAIT_MS = 1000;
const SETGID_AND_GROUP_WRITE = 0o2020;

/** Matches any user's log. The groups are the series and, for an old file, its age. */
export const LOG_NAME = /^(operations(?:-\d+)?)(?:\.(\d))?\.jsonl$/;

export class LogFiles {
  private constructor(private readonly folder: string, private readonly stem: string, private readonly mode: number) {}

  /** The folder's first user keeps `operations.jsonl`. Each of the others gets `operations-UID.jsonl`. */
  static open(folder: string): LogFiles {
    const isTeamFolder = ((Deno.statSync(folder).mode ?? 0) & SETGID_AND_GROUP_WRITE) === SETGID_AND_GROUP_WRITE;
    const mode = isTeamFolder ? 0o640 : 0o600;
    const uid = ownerOfNewFiles(folder);
    const first = new LogFiles(folder, FIRST_STEM, mode);
    const files = first.#claim(uid) ? first : new LogFiles(folder, `${FIRST_STEM}-${uid}`, mode);
    if (files !== first && !files.#claim(uid)) throw new Error(`${files.#lockFile} belongs to another user`);
    files.#start();
    return files;
  }

  /** Adds one line, and rotates a full log. */
  appendLine(line: string): void {
    using lock = this.#openLock();
    // Windows can lose an append that races another, or a rename. A holder that is stuck only puts off the rotation.
    const isLocked = lockWithin(lock, LOCK_WAIT_MS);
    try {
      this.#append(`${line}\n`);
      if (isLocked && Deno.lstatSync(this.#file()).size >= LIMITS.auditLog.value) this.#rotate();
    } finally {
      if (isLocked) lock.unlockSync();
    }
  }

  /** A series belongs to the owner of its lock file, which is never renamed. */
  #claim(uid: number | null): boolean {
    try {
      Deno.openSync(this.#lockFile, { write: true, createNew: true, mode: 0o600 }).close();
    } catch (error) {
      if (!(error instanceof Deno.errors.AlreadyExists)) throw error;
    }
    return Deno.lstatSync(this.#lockFile).uid === uid;
  }

  /** Files move only as far as the first gap, so that trying a failed rotation again drops no more of them. */
  #rotate(): void {
    let gap = 1;
    while (gap < OLD_FILES && unlessAbsent(() => Deno.lstatSync(this.#file(gap)))) gap++;
    for (let age = gap; age > 0; age--) Deno.renameSync(this.#file(age - 1), this.#file(age));
    this.#start();
  }

  #start(): void {
    this.#append("");
    if (Deno.build.os !== "windows") Deno.chmodSync(this.#file(), this.mode);
  }

  #append(text: string): void {
    const file = this.#file();
    if (unlessAbsent(() => Deno.lstatSync(file))?.isFile === false) throw new Error(`${file} is not a regular file`);
    Deno.writeTextFileSync(file, text, { append: true, mode: this.mode });
  }

  #openLock(): Deno.FsFile {
    return Deno.openSync(this.#lockFile, { write: true, create: true, mode: 0o600 });
  }

  get #lockFile(): string {
    return join(this.folder, `${this.stem}.lock`);
  }

  #file(age = 0): string {
    return join(this.folder, age === 0 ? `${this.stem}.jsonl` : `${this.stem}.${age}.jsonl`);
  }
}

/** Also proves that the folder can be written, which rotation needs. Null on Windows. */
function ownerOfNewFiles(folder: string): number | null {
  const probe = join(folder, `.probe-${crypto.randomUUID()}`);
  Deno.writeTextFileSync(probe, "", { createNew: true });
  const { uid } = Deno.lstatSync(probe);
  Deno.removeSync(probe);
  return uid;
}

function lockWithin(file: Deno.FsFile, ms: number): boolean {
  const deadline = performance.now() + ms;
  while (!file.tryLockSync(true)) {
    if (performance.now() > deadline) return false;
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
  }
  return true;
}
