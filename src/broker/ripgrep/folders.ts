import { isAbsolute, join } from "node:path";
import { ToolError } from "../../base/errors.ts";
import { isGranted } from "../../base/permissions.ts";
import { isReadable, type Scope } from "../scope.ts";

/** False for what is no longer a folder. Throws NOT_ALLOWED if it is spelled, or really lies, outside the roots. */
export function isFolderInRoots(folder: string, scope: Scope): boolean {
  const requireInRoots = (path: string): void => {
    if (isAbsolute(path) && isReadable(path, scope) && isGranted({ name: "read", path })) return;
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

export function filesIn(folder: string): string[] {
  return [...Deno.readDirSync(folder)].filter(({ isFile }) => isFile).map(({ name }) => join(folder, name));
}
