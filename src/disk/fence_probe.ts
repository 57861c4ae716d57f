/** Opens a path that no policy has checked, to learn what stops it. It reads nothing. Undefined if it opened. */
export function refusalToOpen(path: string): string | undefined {
  try {
    Deno.openSync(path).close();
    return undefined;
  } catch (error) {
    return (error as Error).name;
  }
}

/** Asks without connecting. */
export function mayUseNetwork(): boolean {
  return Deno.permissions.querySync({ name: "net" }).state === "granted";
}
