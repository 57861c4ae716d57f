// Checks the folders that the server would make, without making them.
import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { messageOf } from "../../base/errors.ts";
import type { Machine } from "../../base/machine.ts";
import { requireFlags } from "../../broker/files/store_folder.ts";
import type { UnfencedSetup } from "../../fence/plan_launch.ts";
import { expectedPlace } from "../../fence/roots.ts";
import { LogFiles } from "../../host/audit/log_files.ts";
import { requirePlaceForLog } from "../../host/audit/log_folder.ts";
import { toAbsolute } from "../../policy/spelling.ts";
import type { Check } from "./check.ts";

/** The real path that the folder has, or would have. */
export function placeOf(given: string, machine: Machine): string {
  return expectedPlace(toAbsolute(given, { machine, base: Deno.cwd() }));
}

/** @throws Unless the folder can be written, or made. */
export function requireWritable(path: string): void {
  requireFlags(path);
  const existing = nearestExisting(path);
  if (!Deno.statSync(existing).isDirectory) throw new Error(`${existing} is not a folder`);
  // Deno's `access` reads only the mode bits, and overlooks the user's other groups.
  Deno.removeSync(Deno.makeTempDirSync({ dir: existing, prefix: ".fencefs-doctor-" }));
}

export function nearestExisting(path: string): string {
  return existsSync(path) || dirname(path) === path ? path : nearestExisting(dirname(path));
}

/** Nothing without --log-dir. In a folder that exists, it opens this user's log as the server would. */
export function checkAuditLog({ settings: { logDir }, roots, machine }: UnfencedSetup): Check[] {
  if (!logDir) return [];
  try {
    const path = placeOf(logDir, machine);
    requirePlaceForLog(path, roots, machine);
    requireWritable(path);
    if (existsSync(path)) LogFiles.open(path);
    return [{ name: "log", state: "ok", detail: `${path}: writable` }];
  } catch (error) {
    const detail = `the server would not start with --log-dir ${logDir}: ${messageOf(error)}`;
    return [{ name: "log", state: "broken", detail }];
  }
}
