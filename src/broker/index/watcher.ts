// Watches folders with inotify. The kernel queues an event before the writer's call returns, so a drained queue holds
// every change that has finished. A watch keeps nothing open, and does not stop a disk from being unmounted.
import { Buffer } from "node:buffer";
import type { FolderEvent } from "../../threads/index_messages.ts";
import { cString, fileSystemOf, libc } from "./libc.ts";

const IN = { modify: 0x2, attrib: 0x4, closeWrite: 0x8, movedFrom: 0x40, movedTo: 0x80, create: 0x100, delete: 0x200 };
const IN_SELF = { delete: 0x400, move: 0x800 };
const IN_OVERFLOW = 0x4000;
const IN_ONLY_DIR = 0x1000000;
const IN_DONT_FOLLOW = 0x2000000;
const MASK = [...Object.values(IN), ...Object.values(IN_SELF), IN_ONLY_DIR, IN_DONT_FOLLOW].reduce((a, b) => a | b);
const EVENT_HEAD_BYTES = 16;
const O_NONBLOCK = 0o4000;
const O_CLOEXEC = 0o2000000;
const POLLIN = 1;
const POLLPRI = 2;
const ERRNO = { ENOENT: 2, EACCES: 13, ENOTDIR: 20, ENOSPC: 28 };
/** Past this many changed names, a sweep is the cheaper way to catch up. */
const MOST_EVENTS = 10_000;

const scratch = Buffer.alloc(64 * 1024);

export class Watcher implements Disposable {
  /** A file that is mounted by itself changes without an event in its folder. */
  readonly mountPoints: ReadonlySet<string>;
  readonly #queue: number;
  readonly #mountTable: number;
  readonly #events = new Map<string, FolderEvent>();
  #hasMissed = false;

  /** Throws the reason if folders cannot be watched. */
  constructor() {
    const { inotify_init1, open, close } = libc();
    this.#queue = inotify_init1(O_NONBLOCK | O_CLOEXEC);
    if (this.#queue < 0) throw new Error("no inotify instance is left (see fs.inotify.max_user_instances)");
    this.#mountTable = open(cString("/proc/self/mountinfo"), O_CLOEXEC);
    if (this.#mountTable < 0) {
      close(this.#queue);
      throw new Error("the mount table in /proc cannot be read");
    }
    this.mountPoints = readMountPoints(this.#mountTable);
  }

  /** The folder's watch number. Undefined if it is gone, unreadable or not on a local disk. */
  watch(folder: string): number | undefined {
    if (!fileSystemOf(folder)?.isLocal) return undefined;
    const { inotify_add_watch, errno } = libc();
    const watch = inotify_add_watch(this.#queue, cString(folder), MASK);
    const [code] = errno;
    if (watch >= 0) return watch;
    if (code === ERRNO.ENOENT || code === ERRNO.ENOTDIR || code === ERRNO.EACCES) return undefined;
    if (code === ERRNO.ENOSPC) throw new Error("no inotify watch is left (see fs.inotify.max_user_watches)");
    throw new Error(`a folder could not be watched (errno ${code})`);
  }

  /** Empties the kernel's queue into this one. False once a change may have been missed. */
  drain(): boolean {
    const { read } = libc();
    if (isSignalled(this.#mountTable, POLLPRI)) this.#hasMissed = true;
    while (!this.#hasMissed && isSignalled(this.#queue, POLLIN)) {
      const length = Number(read(this.#queue, scratch, BigInt(scratch.length)));
      if (length <= 0) this.#hasMissed = true;
      else this.#parse(length);
    }
    return !this.#hasMissed;
  }

  /** The events drained since the last call, one for each name. */
  takeEvents(): FolderEvent[] {
    const events = [...this.#events.values()];
    this.#events.clear();
    return events;
  }

  #parse(length: number): void {
    for (let at = 0; at < length;) {
      const watch = scratch.readInt32LE(at);
      const mask = scratch.readUInt32LE(at + 4);
      const end = at + EVENT_HEAD_BYTES + scratch.readUInt32LE(at + 12);
      const [name] = scratch.toString("utf8", at + EVENT_HEAD_BYTES, end).split("\0", 1);
      const key = `${watch}/${name}`;
      const isNew = (mask & (IN.create | IN.movedTo)) !== 0 || this.#events.get(key)?.isNew === true;
      this.#events.set(key, { watch, name, isNew });
      if (mask & IN_OVERFLOW || this.#events.size > MOST_EVENTS) this.#hasMissed = true;
      at = end;
    }
  }

  [Symbol.dispose](): void {
    libc().close(this.#queue);
    libc().close(this.#mountTable);
  }
}

/** Asking first spares reading errno, which the runtime may overwrite after the call. A lasting failure counts as yes. */
function isSignalled(descriptor: number, event: number): boolean {
  // A signal, such as the one for a child's exit, makes a single try fail.
  for (let attempt = 0; attempt < 3; attempt++) {
    const ready = libc().poll(Int32Array.of(descriptor, event), 1n, 0);
    if (ready >= 0) return ready > 0;
  }
  return true;
}

function readMountPoints(descriptor: number): Set<string> {
  const pieces: Buffer[] = [];
  for (;;) {
    const length = Number(libc().read(descriptor, scratch, BigInt(scratch.length)));
    if (length <= 0) break;
    pieces.push(Buffer.from(scratch.subarray(0, length)));
  }
  const unescaped = (field = ""): string =>
    field.replace(/\\(\d{3})/g, (_, octal) => String.fromCharCode(parseInt(octal, 8)));
  return new Set(Buffer.concat(pieces).toString().split("\n").map((row) => unescaped(row.split(" ")[4])));
}
