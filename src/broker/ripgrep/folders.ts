import { isAbsolute, join } from "node:path";
import { ToolError } from "../../base/errors.ts";
import { isGranted } from "../../base/permissions.ts";
import { isInside } from "../../policy/paths.ts";
import { isReadable, type Scope } from "../scope.ts";

/** How much of a folder is searched. */
export type Reach = "folders" | "trees";

/**
 * False for what is no longer a folder. Throws NOT_ALLOWED if it is spelled, or really lies, outside the roots, or if
 * its tree holds the store.
 */
export function isFolderInRoots(folder: string, reach: Reach, scope: Scope): boolean {
  const { store, machine } = scope;
  const requireInRoots = (path: string): void => {
    const reachesStore = reach === "trees" && !store.problem && isInside(path, store.path, machine);
    if (isAbsolute(path) && isReadable(path, scope) && !reachesStore && isGranted({ name: "read", path })) return;
    const hint = "Search a folder inside a root that list_allowed_directories shows.";
    throw new ToolError("NOT_ALLOWED", `${folder} is outside the roots.`, hint);
  };
  requireInRoots(folder);
  try {
    const real = Deno.realPathSync(folder);
    if (real !== folder) requireInRoots(real);
    return Deno.statSync(real).isDirectory;
  } catch (error) {
    if (error instanceof Deno.errors.NotFound || error instanceof Deno.errors.NotADirectory) return false;
    throw error;
  }
}

export function filesIn(folder: string, reach: Reach): string[] {
  return [...Deno.readDirSync(folder)].flatMap(({ name, isFile, isDirectory }) =>
    isFile ? join(folder, name) : isDirectory && reach === "trees" ? filesIn(join(folder, name), reach) : []
  );
}
