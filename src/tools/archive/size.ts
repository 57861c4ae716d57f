import { ToolError } from "../../base/errors.ts";
import { LIMITS } from "../../base/limits.ts";

/** A change is planned in memory, so what one call packs or unpacks is limited. */
export function requireSmallContents(bytes: number): void {
  if (bytes <= LIMITS.archiveContents.value) return;
  const message = `The members come to over ${LIMITS.archiveContents.text}.`;
  throw new ToolError("TOO_LARGE", message, "Take fewer in each call, with members or paths.");
}
