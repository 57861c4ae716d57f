import type { Machine, Root } from "../base/machine.ts";
import { isGranted } from "../base/permissions.ts";
import { isInside } from "../policy/paths.ts";
import { isNetworkPath } from "./obstacles.ts";

/** Resolves a path for the core, which cannot look outside its roots. A share outside them is never contacted. */
export async function realPathForCore(path: string, roots: Root[], machine: Machine): Promise<string | undefined> {
  const isInRoot = ({ given, real }: Root): boolean => isInside(given, path, machine) || isInside(real, path, machine);
  try {
    if (isNetworkPath(path, machine) && !roots.some(isInRoot)) return undefined;
    return isGranted({ name: "read", path }) ? await Deno.realPath(path) : undefined;
  } catch {
    return undefined;
  }
}
