import { join } from "node:path";
import { messageOf } from "../../base/errors.ts";
import { isGranted } from "../../base/permissions.ts";
import type { StoreLocation } from "../../threads/core_messages.ts";

/** Makes the store's folder if need be, and tries writing in it. Never throws: what goes wrong becomes its `problem`. */
export function prepareStore(path: string): StoreLocation {
  try {
    requireFlags(path);
    Deno.mkdirSync(path, { recursive: true, mode: 0o700 });
    path = Deno.realPathSync(path);
    requireFlags(path);
    // Mode bits do not tell of read-only mounts, access lists or root, so try it.
    const probe = join(path, `.probe-${crypto.randomUUID()}`);
    Deno.mkdirSync(probe);
    Deno.removeSync(probe);
    if (Deno.build.os !== "windows") makePrivateIfEmpty(path);
    return { path };
  } catch (error) {
    return { path, problem: `cannot be written: ${messageOf(error)}` };
  }
}

/** Makes an empty folder private. One that already holds something may be shared on purpose. */
function makePrivateIfEmpty(path: string): void {
  const isOpen = ((Deno.statSync(path).mode ?? 0) & 0o077) !== 0;
  try {
    if (isOpen && [...Deno.readDirSync(path)].length === 0) Deno.chmodSync(path, 0o700);
  } catch {
    // It is another user's, or its file system has no modes. It still works as a store.
  }
}

/** @throws Unless Deno's flags let this process read and write `path`. */
export function requireFlags(path: string): void {
  for (const name of ["read", "write"] as const) {
    if (!isGranted({ name, path })) throw new Error(`Deno's --allow-${name} does not cover ${path}`);
  }
}
