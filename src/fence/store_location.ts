import { isAbsolute, join } from "node:path";
import { messageOf } from "../errors.ts";
import type { Machine, StoreLocation } from "../messages.ts";
import { isGranted, readEnv } from "../permissions.ts";
import { toAbsolute } from "../policy/spelling.ts";
import type { Settings } from "../settings.ts";
import { folderIdOf } from "./roots.ts";
import { startingFolder } from "./starting_folder.ts";

/** Finds the store's folder and makes it if need be. Never throws: what goes wrong becomes its `problem`. */
export function locateStore(settings: Settings, machine: Machine): StoreLocation {
  let path = settings.backupDir ?? defaultStore(machine);
  if (path === undefined) return { path: "", problem: "has no default place, since the home folder is unknown" };
  try {
    path = toAbsolute(path, { machine, base: startingFolder() });
    requireFlags(path);
    Deno.mkdirSync(path, { recursive: true, mode: 0o700 });
    path = Deno.realPathSync(path);
    requireFlags(path);
    // Mode bits do not tell of read-only mounts, access lists or root, so try it.
    const probe = join(path, `.probe-${crypto.randomUUID()}`);
    Deno.mkdirSync(probe);
    Deno.removeSync(probe);
    if (machine.os !== "windows") closeIfEmpty(path);
    return { path };
  } catch (error) {
    return { path, problem: `cannot be written: ${messageOf(error)}` };
  }
}

/**
 * Gives the store as it is now. Once its folder is deleted or replaced it has a `problem`, since the open journal would
 * go on writing to files that no one can find, and Landlock does not let it be made again.
 */
export function watchStore(store: StoreLocation): () => StoreLocation {
  if (store.problem) return () => store;
  const first = folderId(store.path);
  const problem = "was deleted or replaced while the server ran; restart the server to begin a new history";
  return () => folderId(store.path) === first ? store : { path: store.path, problem };
}

function folderId(path: string): string | undefined {
  try {
    return folderIdOf(path);
  } catch {
    return undefined;
  }
}

/** A folder that was made for us becomes private too. One that already holds something may be shared on purpose. */
function closeIfEmpty(path: string): void {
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

export function defaultStore({ os, home }: Machine): string | undefined {
  const chosen = os === "darwin" ? undefined : readEnv(os === "windows" ? "LOCALAPPDATA" : "XDG_STATE_HOME");
  if (chosen && isAbsolute(chosen)) return join(chosen, "fencefs");
  const usual = { linux: ".local/state", darwin: "Library/Application Support", windows: "AppData/Local" }[os];
  return home && join(home, usual, "fencefs");
}
