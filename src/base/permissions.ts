/** Asks without prompting. Using a permission that was not granted would prompt on a terminal. */
export function isGranted(permission: Deno.PermissionDescriptor): boolean {
  return Deno.permissions.querySync(permission).state === "granted";
}

/** An environment variable, or undefined if it is unset, empty or not ours to read. */
export function readEnv(variable: string): string | undefined {
  return isGranted({ name: "env", variable }) && Deno.env.get(variable) || undefined;
}
