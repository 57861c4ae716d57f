import { messageOf } from "../../base/errors.ts";
import { LIMITS } from "../../base/limits.ts";
import { log } from "../../base/log.ts";
import type { CallRequest, CoreReply } from "../../threads/core_messages.ts";
import { logIn } from "./log_folder.ts";
import { namedPaths } from "./named_paths.ts";

const MAX_PATH_LENGTH = 1024;

/** Writes one call's line. Never throws: the call has happened, so its answer must still go out. */
export function recordCall(folder: string, request: CallRequest, reply: CoreReply, durationMs: number): void {
  try {
    const [first] = reply.content;
    const { status, backupId, changed = [], read = [], root } = reply.facts ?? {};
    const { files, user } = logIn(folder);
    const paths = [...new Set([...namedPaths(request.args), ...changed])];
    const entry = {
      time: new Date(Date.now() - durationMs).toISOString(),
      pid: Deno.pid,
      user,
      client: request.client && asPath(request.client),
      root,
      tool: asName(request.tool),
      action: asName(request.args.action),
      paths: paths.slice(0, LIMITS.auditPaths.value).map(asPath),
      more_paths: paths.length > LIMITS.auditPaths.value ? paths.length - LIMITS.auditPaths.value : undefined,
      read: read.length > 0 ? read : undefined,
      outcome: reply.isError ? "error" : status ?? "ok",
      code: reply.isError && first.type === "text" ? JSON.parse(first.text).error.code : undefined,
      duration_ms: Math.round(durationMs * 10) / 10,
      backup_id: backupId,
    };
    files.appendLine(JSON.stringify(entry));
  } catch (error) {
    log("error", `The log in ${folder} could not be written: ${messageOf(error)}`);
  }
}

/** A caller that mixes up its arguments may put content where a name or a path belongs. */
function asName(value: unknown): string | undefined {
  if (value === undefined || value === null) return undefined;
  return typeof value === "string" && /^[\w.-]{1,64}$/.test(value) ? value : "(not a name)";
}

function asPath(path: string): string {
  if (path.includes("\n")) return "(several lines)";
  return path.length > MAX_PATH_LENGTH ? `${path.slice(0, MAX_PATH_LENGTH).toWellFormed()}…` : path;
}
