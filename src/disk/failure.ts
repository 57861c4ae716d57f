import { type ErrorCode, messageOf, ToolError } from "../base/errors.ts";
import { logBug } from "../base/log.ts";

/** The errno name of a failed system call, such as "ENOENT". */
export function errnoOf(error: unknown): string | undefined {
  const code = (error as { code?: unknown } | null)?.code;
  return typeof code === "string" && !(error instanceof ToolError) ? code : undefined;
}

/** The number that the OS itself gave. Windows has several that errno names do not tell apart. */
function osNumberOf(error: unknown): number {
  return Number(/\(os error (\d+)\)/.exec(messageOf(error))?.[1]);
}

export function isAbsence(error: unknown): boolean {
  // Windows answers "invalid name" for one that no file can have.
  if (Deno.build.os === "windows" && osNumberOf(error) === 123) return true;
  return error instanceof Deno.errors.NotFound || error instanceof Deno.errors.NotADirectory;
}

export function isCrossDevice(error: unknown): boolean {
  return errnoOf(error) === "EXDEV" || (Deno.build.os === "windows" && osNumberOf(error) === 17);
}

/** Another program holds the file: a sharing or lock violation, a mapped section, or a running executable. */
export function isHeld(error: unknown): boolean {
  if (Deno.build.os === "windows") return [32, 33, 1224].includes(osNumberOf(error));
  return errnoOf(error) === "ETXTBSY" || osNumberOf(error) === 26;
}

export function isRefusal(error: unknown): boolean {
  return error instanceof Deno.errors.PermissionDenied;
}

/** SQLite says "disk I/O error" when it has no room for the index of its log. */
export function isDiskFull(error: unknown): boolean {
  return /no space|not enough space|disk is full|quota|disk I\/O error/i.test(messageOf(error));
}

/** The process or the system has no file descriptor left. Windows calls that error 4. */
export function isOutOfDescriptors(error: unknown): boolean {
  const numbers = Deno.build.os === "windows" ? [4] : [23, 24];
  return ["EMFILE", "ENFILE"].includes(errnoOf(error) ?? "") || numbers.includes(osNumberOf(error));
}

/** Runs a look at the disk, and gives undefined if the path is not there. */
export function unlessAbsent<T>(look: () => T): T | undefined {
  try {
    return look();
  } catch (error) {
    if (isAbsence(error)) return undefined;
    throw error;
  }
}

/** Whether the operating system, Deno's I/O or SQLite reported it. */
function isSystemFailure(error: unknown): boolean {
  return /^(E[A-Z0-9]+|ERR_SQLITE_ERROR)$/.test(errnoOf(error) ?? "") || osNumberOf(error) > 0 ||
    Object.values(Deno.errors).some((kind) => error instanceof kind);
}

/** Gives any failure its code and hint. One that has none yet is classified here, and a bug is logged. */
export function toToolError(error: unknown): ToolError {
  if (error instanceof ToolError) return error;
  const coded = (code: ErrorCode, hint: string, message = messageOf(error).split("\n", 1)[0]): ToolError =>
    new ToolError(code, message, hint, {}, { cause: error });
  if (error instanceof Deno.errors.NotCapable) {
    const message = "The path is outside this server's Deno permissions.";
    return coded("NOT_ALLOWED", "Call list_allowed_directories and stay inside a root.", message);
  }
  if (!isSystemFailure(error)) {
    logBug(error);
    return coded("INTERNAL", "This is a bug in fencefs. Tell the user: the server's log has the details to report.");
  }
  if (isOutOfDescriptors(error)) {
    const hint = "Send the call again, with fewer calls at once.";
    return new ToolError("IO", "The server has too many files open.", hint, { retryable: true }, { cause: error });
  }
  if (isHeld(error)) return coded("LOCKED", "Another program holds the file. Close it there, then retry.");
  if (isAbsence(error)) return coded("NOT_FOUND", "The path vanished meanwhile. List its folder again.");
  if (error instanceof Deno.errors.AlreadyExists) {
    return coded("EXISTS", "The path appeared meanwhile. Look at it, then try again.");
  }
  if (isRefusal(error)) {
    return coded("IO", "The operating system refused. Check the owner and mode of the path and its folder.");
  }
  if (isCrossDevice(error)) {
    return coded("IO", "This disk cannot rename a folder from a container's image. Move or delete its files instead.");
  }
  if (isDiskFull(error)) return coded("IO", "Free some space on the disk of the file or of the store, then try again.");
  return coded("IO", "Check the path with get_file_info, then try again.");
}
