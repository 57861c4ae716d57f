// Looks at a folder that the server would make, without making it.
import { accessSync, constants, existsSync } from "node:fs";
import { dirname } from "node:path";
import type { Machine } from "../../base/machine.ts";
import { requireFlags } from "../../broker/files/store_folder.ts";
import { expectedPlace } from "../../fence/roots.ts";
import { toAbsolute } from "../../policy/spelling.ts";

/** The real path that the folder has, or would have. */
export function placeOf(given: string, machine: Machine): string {
  return expectedPlace(toAbsolute(given, { machine, base: Deno.cwd() }));
}

/** @throws Unless the folder can be written, or made. */
export function requireWritable(path: string): void {
  requireFlags(path);
  const existing = nearestExisting(path);
  if (!Deno.statSync(existing).isDirectory) throw new Error(`${existing} is not a folder`);
  accessSync(existing, constants.W_OK);
}

export function nearestExisting(path: string): string {
  return existsSync(path) || dirname(path) === path ? path : nearestExisting(dirname(path));
}
