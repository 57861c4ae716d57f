import type { AllowedPath } from "../allowed_path.ts";

export type LockMode = "shared" | "exclusive";

/**
 * Takes a lock that other processes honour, or gives undefined if one of them holds it. Disposing frees it, and so does
 * the death of the process.
 */
export function tryLock(path: AllowedPath, mode: LockMode): Disposable | undefined {
  const file = Deno.openSync(path.real, { read: true, write: true, create: true, mode: 0o600 });
  let isHeld = false;
  try {
    isHeld = file.tryLockSync(mode === "exclusive");
    return isHeld ? file : undefined;
  } finally {
    if (!isHeld) file.close();
  }
}
