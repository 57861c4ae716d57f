// The limit on this process's open files, called through libc.
import { isGranted } from "../base/permissions.ts";

/** The most that every macOS accepts. */
const WANTED = 10240n;

const SYSTEMS: Partial<Record<typeof Deno.build.os, { library: string; resource: number }>> = {
  linux: { library: "libc.so.6", resource: 7 },
  darwin: { library: "/usr/lib/libSystem.B.dylib", resource: 8 },
};

const SYMBOLS = {
  getrlimit: { parameters: ["i32", "buffer"], result: "i32" },
  setrlimit: { parameters: ["i32", "buffer"], result: "i32" },
} as const;

/**
 * Raises the soft limit, as `deno run` does and a compiled binary does not. macOS starts programs at 256, which the
 * pipes of many git calls at once would use up. Does nothing on Windows, or without the ffi permission.
 */
export function raiseOpenFileLimit(): void {
  const system = SYSTEMS[Deno.build.os];
  if (!system || !isGranted({ name: "ffi" })) return;
  const libc = Deno.dlopen(system.library, SYMBOLS);
  const limits = new BigUint64Array(2);
  libc.symbols.getrlimit(system.resource, limits);
  const [soft, hard] = limits;
  const raised = hard < WANTED ? hard : WANTED;
  if (soft < raised) libc.symbols.setrlimit(system.resource, BigUint64Array.of(raised, hard));
  libc.close();
}
