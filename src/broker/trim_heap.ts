// Gives freed memory back to the system. glibc keeps it otherwise, such as the 80 MB that compiling a grammar takes.
import { isGranted } from "../base/permissions.ts";

const MB = 1024 ** 2;
const CHECK_EVERY_MS = 2000;
const GROWTH_BYTES = 32 * MB;
const M_TRIM_THRESHOLD = -1;
const M_MMAP_THRESHOLD = -3;
const SYMBOLS = {
  malloc_trim: { parameters: ["usize"], result: "i32" },
  mallopt: { parameters: ["i32", "i32"], result: "i32" },
} as const;

/** Trims the whole process's heap whenever it has grown. Does nothing without glibc and the ffi permission. */
export function keepHeapTrimmed(): void {
  const libc = openGlibc();
  if (!libc) return;
  // Left alone, glibc raises these until each thread's arena keeps up to 64 MB at its top, out of malloc_trim's reach.
  libc.mallopt(M_MMAP_THRESHOLD, MB);
  libc.mallopt(M_TRIM_THRESHOLD, 2 * MB);
  let keptBytes = Deno.memoryUsage().rss;
  const timer = setInterval(() => {
    const { rss } = Deno.memoryUsage();
    keptBytes = Math.min(keptBytes, rss);
    if (rss - keptBytes < GROWTH_BYTES) return;
    libc.malloc_trim(0n);
    keptBytes = Deno.memoryUsage().rss;
  }, CHECK_EVERY_MS);
  Deno.unrefTimer(timer);
}

function openGlibc(): Deno.DynamicLibrary<typeof SYMBOLS>["symbols"] | undefined {
  if (Deno.build.os !== "linux" || !isGranted({ name: "ffi" })) return undefined;
  try {
    return Deno.dlopen("libc.so.6", SYMBOLS).symbols;
  } catch {
    return undefined;
  }
}
