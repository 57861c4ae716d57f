import { basename, dirname, isAbsolute, join } from "node:path";
import { ToolError } from "../../base/errors.ts";
import { isGranted } from "../../base/permissions.ts";
import type { BrokerService } from "../../threads/broker_messages.ts";
import { isWritable, type Scope } from "../scope.ts";

/** Makes a link for the core, which cannot: Deno asks for unscoped read and write. */
export function symlink({ path, target, toFolder }: Parameters<BrokerService["symlink"]>[0], scope: Scope): void {
  if (!isGranted({ name: "read" }) || !isGranted({ name: "write" })) {
    throw new ToolError(
      "NOT_ALLOWED",
      "Links cannot be made while Deno's --allow-read or --allow-write is limited to some folders.",
      "Leave the link out, or ask the owner to start the server with -A.",
    );
  }
  const folder = isAbsolute(path) ? Deno.realPathSync(dirname(path)) : undefined;
  if (folder === undefined || !isWritable(folder, scope)) {
    throw new ToolError(
      "NOT_ALLOWED",
      `A link cannot be made at ${path}, which is outside the writable roots.`,
      "Choose a place inside a root that list_allowed_directories shows as writable.",
    );
  }
  Deno.symlinkSync(target, join(folder, basename(path)), { type: toFolder ? "dir" : "file" });
}
