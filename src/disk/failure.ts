import { messageOf, ToolError } from "../base/errors.ts";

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

/** Runs a look at the disk, and gives undefined if the path is not there. */
export function unlessAbsent<T>(look: () => T): T | undefined {
  try {
    return look();
  } catch (error) {
    if (isAbsence(error)) return undefined;
    throw error;
  }
}

/** Puts any failure in the words of a coded error. */
export function toToolError(error: unknown): ToolError {
  if (error instanceof ToolError) return error;
  const message = messageOf(error).split("\n", 1)[0];
  if (error instanceof Deno.errors.NotCapable) {
    return new ToolError(
      "NOT_ALLOWED",
      "The path is outside this server's Deno permissions.",
      "Call list_allowed_directories and stay inside a root.",
    );
  }
  if (isHeld(error)) {
    return new ToolError("LOCKED", message, "Another program holds the file. Close it there, then retry.");
  }
  if (isAbsence(error)) {
    return new ToolError("NOT_FOUND", message, "The path vanished meanwhile. List its folder again.");
  }
  if (error instanceof Deno.errors.AlreadyExists) {
    return new ToolError("EXISTS", message, "The path appeared meanwhile. Look at it, then try again.");
  }
  if (isRefusal(error)) {
    return new ToolError(
      "IO",
      message,
      "The operating system refused. Check the owner and mode of the path and its folder.",
    );
  }
  if (isDiskFull(error)) {
    return new ToolError("IO", message, "Free some space on the disk of the file or of the store, then try again.");
  }
  return new ToolError("IO", message, "Check the path with get_file_info, then try again.");
}
