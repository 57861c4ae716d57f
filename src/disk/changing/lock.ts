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
    return isHeld ? { [Symbol.dispose]: () => release(file) } : undefined;
  } finally {
    if (!isHeld) file.close();
  }
}

/** Closing alone is not enough: a program that another thread is just starting holds a copy of the descriptor. */
function release(file: Deno.FsFile): void {
  try {
    file.unlockSync();
  } catch {
    // Wine reports an error even when the lock is freed, and closing frees it in any case.
  }
  file.close();
}
