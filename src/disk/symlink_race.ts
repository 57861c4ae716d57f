// Guards against a race between calls. One call checks a path and uses it later, and another could move a link into
// that path in between. So this thread notes each rename's destination while calls run, and a path at or below one is
// checked again just before each use. The check and the use are synchronous, so no move can come between them.
import { dirname } from "node:path";
import type { AllowedPath } from "./allowed_path.ts";

/** For each running call, oldest first, the places that were filled since it began. */
const watches = new Set<Set<string>>();

/** Hold the result from before a call checks its first path until it has used its last. */
export function watchForLinks(): Disposable {
  const filled = new Set<string>();
  watches.add(filled);
  return { [Symbol.dispose]: () => watches.delete(filled) };
}

/** Says that a link, or a folder that holds one, may now be at this real path. */
export function notePossibleLink(real: string): void {
  const key = keyOf(real);
  for (const filled of watches) filled.add(key);
}

/**
 * The real path, for use before the next `await`.
 * @param follows Whether the use would follow a link in the last segment too.
 * @throws Deno.errors.NotFound if a link is now in the way, since what was checked is then gone.
 */
export function recheckedPath({ real, shown }: AllowedPath, { follows = false } = {}): string {
  // The oldest call has seen all that the others have.
  const [filled] = watches;
  if (!filled?.size) return real;
  let isSuspect = false;
  for (const path of fromTopDown(real)) {
    isSuspect ||= filled.has(keyOf(path));
    if (isSuspect && (follows || path !== real) && Deno.lstatSync(path).isSymlink) {
      throw new Deno.errors.NotFound(`${shown} was moved away during the call`);
    }
  }
  return real;
}

function fromTopDown(path: string): string[] {
  const folder = dirname(path);
  return folder === path ? [] : [...fromTopDown(folder), path];
}

/** Letter case and Unicode form are ignored on every volume, since a false match only adds a check. */
function keyOf(path: string): string {
  return path.normalize().toLowerCase();
}
