import { messageOf } from "../../base/errors.ts";
import type { UnfencedSetup } from "../../fence/plan_launch.ts";
import { requirePlaceForLog } from "../../host/audit/log_folder.ts";
import type { Check } from "./check.ts";
import { placeOf, requireWritable } from "./folders.ts";

/** Nothing without --log-dir. */
export function checkAuditLog({ settings: { logDir }, roots, machine }: UnfencedSetup): Check[] {
  if (!logDir) return [];
  try {
    const path = placeOf(logDir, machine);
    requirePlaceForLog(path, roots, machine);
    requireWritable(path);
    return [{ name: "log", state: "ok", detail: `${path}: writable` }];
  } catch (error) {
    const detail = `the server would not start with --log-dir ${logDir}: ${messageOf(error)}`;
    return [{ name: "log", state: "broken", detail }];
  }
}
