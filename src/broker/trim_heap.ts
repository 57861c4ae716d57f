// Gives freed memory back to the system. glibc keeps it otherwise, such as the 80 MB that compiling a grammar takes.
import { isGranted } from "../base/permissions.ts";

const CHECK_EVERY_MS = 2000;
const GROWTH_BYTES = 32 * 1024 ** 2;
const SYMBOLS = { malloc_trim: { parameters: ["usize"], result: "i32" } } as const;

/** Trims the whole process's heap whenever it has grown. Does nothing without glibc and the ffi permission. */
export function keepHeapTrimmed(): void {
  if (Deno.build.os !== "linux" || !isGranted({ name: "ffi" })) return;
  let libc: Deno.DynamicLibrary<typeof SYMBOLS> | undefined;
  let keptBytes = Deno.memoryUsage().rss;
  const timer = setInterval(() => {
    const { rss } = Deno.memoryUsage();
    keptBytes = Math.min(keptBytes, rss);
    if (rss - keptBytes < GROWTH_BYTES) return;
    try {
      libc ??= Deno.dlopen("libc.so.6", SYMBOLS);
    } catch {
      return clearInterval(timer);
    }
    libc.symbols.malloc_trim(0n);
    keptBytes = Deno.memoryUsage().rss;
  }, CHECK_EVERY_MS);
  Deno.unrefTimer(timer);
}
