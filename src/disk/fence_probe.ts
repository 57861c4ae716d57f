import { isGranted } from "../base/permissions.ts";

/**
 * Opens a path that no policy has checked, to learn what stops it. It reads nothing. Undefined if it opened.
 * On a terminal Deno would put a question to the person instead of refusing, so there a missing grant is "NotGranted".
 */
export function refusalToOpen(path: string, onTerminal = false): string | undefined {
  if (onTerminal && !isGranted({ name: "read", path })) return "NotGranted";
  try {
    Deno.openSync(path).close();
    return undefined;
  } catch (error) {
    return (error as Error).name;
  }
}

/** Asks without connecting. */
export function mayUseNetwork(): boolean {
  return isGranted({ name: "net" });
}
