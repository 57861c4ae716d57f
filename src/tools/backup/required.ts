import { ToolError } from "../../base/errors.ts";
import type { BackupArgs } from "./mod.ts";

/** An id that this action cannot do without. */
export function required(args: BackupArgs, name: "backup_id" | "sd_id"): string {
  const value = args[name];
  if (value !== undefined) return value;
  const source = name === "sd_id" ? "list_trash" : "list";
  throw new ToolError("VALIDATION", `${args.action} needs ${name}.`, `Copy one from backup with action: "${source}".`);
}
