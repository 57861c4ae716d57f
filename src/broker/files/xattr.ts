// Linux's extended attributes, called through libc.
import { Buffer } from "node:buffer";

const O_PATH_CLOEXEC = 0o10000000 | 0o2000000;
const ENOTSUP = 95;

const SYMBOLS = {
  open: { parameters: ["buffer", "i32"], result: "i32" },
  close: { parameters: ["i32"], result: "i32" },
  readlink: { parameters: ["buffer", "buffer", "usize"], result: "isize" },
  listxattr: { parameters: ["buffer", "buffer", "usize"], result: "isize" },
  getxattr: { parameters: ["buffer", "buffer", "buffer", "usize"], result: "isize" },
  setxattr: { parameters: ["buffer", "buffer", "buffer", "usize", "i32"], result: "i32" },
  removexattr: { parameters: ["buffer", "buffer"], result: "i32" },
  __errno_location: { parameters: [], result: "pointer" },
} as const;

/** Receives results. Its size is the kernel's limit for a value, and for a list of names. */
const scratch = Buffer.alloc(64 * 1024);
const SCRATCH_SIZE = BigInt(scratch.length);

let libc: Deno.DynamicLibrary<typeof SYMBOLS>["symbols"];
let errno: Int32Array;

/** Loads libc. Ask before anything else here. Needs the ffi permission. */
export function hasLibc(): boolean {
  try {
    libc ??= Deno.dlopen("libc.so.6", SYMBOLS).symbols;
    errno ??= new Int32Array(Deno.UnsafePointerView.getArrayBuffer(libc.__errno_location()!, 4));
    return true;
  } catch {
    return false;
  }
}

/**
 * A file or folder held by a descriptor, so that what is checked is what is changed, even if its path is swapped.
 * Attribute names are bytes, given here as Latin-1.
 */
export class PinnedFile implements Disposable {
  /** @param real Where it really is, as the kernel says. */
  private constructor(private readonly descriptor: number, private readonly alias: Buffer, readonly real: string) {}

  /** Undefined if it cannot be reached, or there is no /proc. It is not opened for reading, so a pipe cannot block. */
  static open(path: string): PinnedFile | undefined {
    const descriptor = libc.open(Buffer.from(`${path}\0`), O_PATH_CLOEXEC);
    if (descriptor < 0) return undefined;
    const alias = Buffer.from(`/proc/self/fd/${descriptor}\0`);
    const length = Number(libc.readlink(alias, scratch, SCRATCH_SIZE));
    if (length > 0) return new PinnedFile(descriptor, alias, scratch.toString("utf8", 0, length));
    libc.close(descriptor);
  }

  /** Empty on a file system that has no attributes. Undefined if they cannot be listed. */
  names(): string[] | undefined {
    const length = Number(libc.listxattr(this.alias, scratch, SCRATCH_SIZE));
    if (length < 0) return errno[0] === ENOTSUP ? [] : undefined;
    return scratch.toString("latin1", 0, length).split("\0").slice(0, -1);
  }

  get(name: string): Buffer | undefined {
    const length = Number(libc.getxattr(this.alias, cName(name), scratch, SCRATCH_SIZE));
    return length < 0 ? undefined : Buffer.from(scratch.subarray(0, length));
  }

  set(name: string, value: Buffer): boolean {
    return libc.setxattr(this.alias, cName(name), value, BigInt(value.length), 0) === 0;
  }

  remove(name: string): boolean {
    return libc.removexattr(this.alias, cName(name)) === 0;
  }

  [Symbol.dispose](): void {
    libc.close(this.descriptor);
  }
}

function cName(name: string): Buffer {
  return Buffer.from(`${name}\0`, "latin1");
}
