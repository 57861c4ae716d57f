// The Linux calls that the index needs and Deno lacks. `Deno.watchFs` will not do: it drops overflows and follows links.
import { Buffer } from "node:buffer";

const SYMBOLS = {
  inotify_init1: { parameters: ["i32"], result: "i32" },
  inotify_add_watch: { parameters: ["i32", "buffer", "u32"], result: "i32" },
  open: { parameters: ["buffer", "i32"], result: "i32" },
  read: { parameters: ["i32", "buffer", "usize"], result: "isize" },
  poll: { parameters: ["buffer", "usize", "i32"], result: "i32" },
  statfs: { parameters: ["buffer", "buffer"], result: "i32" },
  close: { parameters: ["i32"], result: "i32" },
  __errno_location: { parameters: [], result: "pointer" },
} as const;

/** The `statfs` types whose every change goes through this kernel. */
const LOCAL = new Set(Object.values({
  ext: 0xef53,
  xfs: 0x58465342,
  btrfs: 0x9123683e,
  f2fs: 0xf2f52010,
  zfs: 0x2fc12fc1,
  bcachefs: 0xca451a4e,
  tmpfs: 0x01021994,
  overlay: 0x794c7630,
}));

export type Libc = Deno.DynamicLibrary<typeof SYMBOLS>["symbols"] & { errno: Int32Array };

let loaded: Libc | undefined;

/** Throws the reason if this process cannot watch folders. */
export function libc(): Libc {
  if (loaded) return loaded;
  if (Deno.build.os !== "linux") throw new Error("only Linux can prove that no change was missed");
  if (Deno.permissions.querySync({ name: "ffi" }).state !== "granted") {
    throw new Error("watching folders needs Deno's -A flag");
  }
  const { symbols } = Deno.dlopen("libc.so.6", SYMBOLS);
  const errno = new Int32Array(Deno.UnsafePointerView.getArrayBuffer(symbols.__errno_location()!, 4));
  return loaded = { ...symbols, errno };
}

export function cString(text: string): Buffer {
  return Buffer.from(`${text}\0`);
}

/** Undefined if the path cannot be reached. */
export function fileSystemOf(path: string): { isLocal: boolean; freeBytes: number } | undefined {
  const fields = new BigUint64Array(16);
  if (libc().statfs(cString(path), fields) !== 0) return undefined;
  const [type, blockSize, , , freeBlocks] = Array.from(fields, Number);
  return { isLocal: LOCAL.has(type), freeBytes: blockSize * freeBlocks };
}
