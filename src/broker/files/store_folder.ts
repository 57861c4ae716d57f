// No node:fs here: loading it asks for the working folder, which may be the store that was just deleted.
import { join } from "node:path";
import { messageOf } from "../../base/errors.ts";
import { isGranted } from "../../base/permissions.ts";
import type { StoreLocation } from "../../threads/core_messages.ts";

const DATABASE_FILES = ["journal.db", "journal.db-wal", "journal.db-shm"];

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
    const { uid } = Deno.statSync(probe);
    Deno.removeSync(probe);
    if (Deno.build.os === "windows") return { path };
    makePrivateIfEmpty(path);
    const stranger = DATABASE_FILES.find((name) => !closeToOthers(join(path, name), uid));
    if (stranger) return { path, problem: `is another user's store, since ${stranger} is theirs` };
    return { path };
  } catch (error) {
    return { path, problem: `cannot be written: ${messageOf(error)}` };
  }
}

/** Version 0.1 left the database's mode to the umask. False if the file is another user's, and closed to this one. */
function closeToOthers(file: string, ownUid: number | null): boolean {
  const info = lstatIfThere(file);
  if (!info?.isFile) return true;
  try {
    if ((info.mode! & 0o077) !== 0) Deno.chmodSync(file, info.mode! & 0o700);
  } catch {
    // It is another user's, or its file system has no modes.
  }
  const { uid, mode } = Deno.statSync(file);
  return (mode! & 0o022) !== 0 || ownUid === 0 || uid === ownUid;
}

function lstatIfThere(path: string): Deno.FileInfo | undefined {
  try {
    return Deno.lstatSync(path);
  } catch (error) {
    if (!(error instanceof Deno.errors.NotFound)) throw error;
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
