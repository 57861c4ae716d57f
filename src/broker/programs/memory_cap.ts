// Linux's limit on another process's memory, called through libc.
import { isGranted } from "../../base/permissions.ts";

const RLIMIT_DATA = 2;
const RLIMIT_CORE = 4;
/** A process at its cap aborts. Unlike 0, a limit of 1 also keeps the dump from a crash reporter. */
const NO_DUMP = 1;

const SYMBOLS = { prlimit: { parameters: ["i32", "i32", "buffer", "pointer"], result: "i32" } } as const;

let libc: Deno.DynamicLibrary<typeof SYMBOLS> | undefined;

export function canCapMemory(): boolean {
  return Deno.build.os === "linux" && isGranted({ name: "ffi" });
}

/** Whether the cap now holds. */
export function capMemory(pid: number, bytes: number): boolean {
  try {
    const { prlimit } = (libc ??= Deno.dlopen("libc.so.6", SYMBOLS)).symbols;
    const limit = (resource: number, most: number): number =>
      prlimit(pid, resource, BigUint64Array.of(BigInt(most), BigInt(most)), null);
    limit(RLIMIT_CORE, NO_DUMP);
    return limit(RLIMIT_DATA, bytes) === 0;
  } catch {
    return false;
  }
}
