// The two sides that diff_files compares: files as they are, or as they were.
import type { AllowedPath } from "../../disk/allowed_path.ts";
import { readBytes } from "../../disk/reading.ts";
import type { ByteSource } from "../../files/line_reader.ts";
import { lost, previousVersion } from "../../history/previous.ts";
import { HistoryService } from "../../history/service.ts";
import type { ToolContext } from "../../toolkit/tool.ts";

export interface Side {
  path: AllowedPath;
  /** Undefined if the file is not there. */
  version?: ByteSource;
}

export function onDisk(path: AllowedPath, size: number): ByteSource {
  return { size, read: (start, length) => readBytes(path, start, length) };
}

/** A file before its newest change. */
export async function beforeNewestChange(context: ToolContext, now: Side): Promise<Side & { backupId: string }> {
  const { path } = now;
  const previous = previousVersion(path, (await HistoryService.open(context)).sources);
  if (previous) return { path, version: previous.version, backupId: previous.change };
  throw now.version ? lost(path, "history has no change to it") : context.policy.notFound(path);
}
