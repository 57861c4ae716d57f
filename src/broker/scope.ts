import { isInside } from "../policy/paths.ts";
import type { CoreSetup } from "../threads/core_messages.ts";

/** What the broker checks a core's requests against. It comes from the main thread, never from that core. */
export type Scope = Pick<CoreSetup, "settings" | "machine" | "roots" | "store">;

/** Whether a real path is in a root, and not in the store. */
export function isReadable(real: string, { machine, roots, store }: Scope): boolean {
  if (!store.problem && isInside(store.path, real, machine)) return false;
  return roots.some((root) => !root.problem && isInside(root.real, real, machine));
}

/** Whether a real path is in the store, or in a root that may be changed. The innermost root decides. */
export function isWritable(real: string, { settings, machine, roots, store }: Scope): boolean {
  if (!store.problem && isInside(store.path, real, machine)) return true;
  const [innermost] = roots
    .filter((root) => !root.problem && isInside(root.real, real, machine))
    .sort((a, b) => b.real.length - a.real.length);
  return !settings.readonly && innermost !== undefined && innermost.access !== "read";
}
