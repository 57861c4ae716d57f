import { ToolError } from "../../errors.ts";
import type { AllowedPath } from "../allowed_path.ts";

/** Takes an exclusive lock that other processes honour. Disposing frees it, and so does the death of the process. */
export async function lockFile(path: AllowedPath, patienceMs: number): Promise<Disposable> {
  const file = Deno.openSync(path.real, { write: true, create: true, mode: 0o600 });
  let timer: ReturnType<typeof setTimeout> | undefined;
  try {
    if (!file.tryLockSync(true)) {
      const late = new Promise<never>((_, reject) => timer = setTimeout(() => reject(busy()), patienceMs));
      await Promise.race([file.lock(true), late]);
    }
    return file;
  } catch (error) {
    file.close();
    throw error;
  } finally {
    clearTimeout(timer);
  }
}

function busy(): ToolError {
  return new ToolError(
    "LOCKED",
    "Another fencefs server on this store is in the middle of a change.",
    "Try again shortly.",
  );
}
