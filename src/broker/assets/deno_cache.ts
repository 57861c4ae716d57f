import { join } from "node:path";
import type { Machine } from "../../base/machine.ts";
import { isGranted, readEnv } from "../../base/permissions.ts";

/** Where Deno keeps the packages of a program that runs from source. */
export function denoCache({ os, home = "/root" }: Machine): string {
  const usual = {
    linux: join(home, ".cache"),
    darwin: join(home, "Library/Caches"),
    windows: readEnv("LOCALAPPDATA") ?? join(home, "AppData/Local"),
  }[os];
  return readEnv("DENO_DIR") ?? join(readEnv("XDG_CACHE_HOME") ?? usual, "deno");
}

/** Where a file, given as PACKAGE/VERSION/PATH, may be in the cache, which has a folder for each registry. */
export function cachedPlaces(file: string, machine: Machine): string[] {
  const npm = join(denoCache(machine), "npm");
  try {
    if (!isGranted({ name: "read", path: npm })) return [];
    return [...Deno.readDirSync(npm)].map(({ name }) => join(npm, name, file));
  } catch {
    return [];
  }
}
