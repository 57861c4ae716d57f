// Deno asks for the working folder whenever it starts a Worker, and fails if that folder has been deleted.
import { parse } from "node:path";
import { isGranted } from "../base/permissions.ts";
import type { StoreLocation } from "../threads/core_messages.ts";

let original: string | undefined;
let isInStore = false;

/** The folder that the process was started in. Relative paths in flags start from it. */
export function startingFolder(): string {
  return original ?? Deno.cwd();
}

/**
 * Moves the process to a folder that will stay: the top of the file system.
 * @param fallback Gives the folder to use where Deno's flags do not cover the top. Without one the process stays.
 */
export function leaveStartingFolder(fallback: () => string | undefined): void {
  const first = startingFolder();
  const top = parse(first).root;
  const stable = isGranted({ name: "read", path: top }) ? top : fallback();
  if (stable === undefined) return;
  Deno.chdir(stable);
  original = first;
  isInStore = stable !== top;
}

/** If the working folder was the store's, moves the process to the store's new folder. */
export function followStore({ path, problem }: StoreLocation): void {
  if (isInStore && !problem) Deno.chdir(path);
}
