// Syncing, where the volume offers it. On macOS Deno's only sync is F_FULLFSYNC, which SMB and WebDAV shares refuse.
import { errnoOf } from "../failure.ts";

export function syncFile(file: Deno.FsFile): void {
  try {
    file.syncSync();
  } catch (error) {
    ignoreIfUnsupported(error);
  }
}

/** Throws a sync's error again, unless it says that the volume has no such call. */
export function ignoreIfUnsupported(error: unknown): void {
  if (!["EINVAL", "ENOTSUP", "EOPNOTSUPP"].includes(errnoOf(error) ?? "")) throw error;
}
