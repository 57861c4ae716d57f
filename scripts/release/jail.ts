import { posix, resolve, win32 } from "node:path";
import { realOrNothing } from "../../src/broker/files/real_or_nothing.ts";
import { currentMachine } from "../../src/fence/machine.ts";
import { defaultStore } from "../../src/fence/store_location.ts";

/** All that a jailed binary may read and write, as absolute paths on the machine that will run it. */
export interface Jail {
  folders: string[];
  store: string;
  /** The targets of those that are links. Deno checks a path as it is written, and the server writes real paths. */
  realPaths: string[];
}

interface Given {
  folders: string[];
  store?: string;
}

/** Checks a jail's paths. Only for this machine's target may they be relative to `base`, or the store be left out. */
export function planJail(given: Given, targets: string[], base: string): Jail {
  const jail = locate(given, targets, base);
  const split = pathsOf(jail).find((path) => path.includes(","));
  if (split) throw new Error(`Deno would read ${split} as two folders. Choose one with no comma in its path.`);
  return jail;
}

function locate(given: Given, targets: string[], base: string): Jail {
  if ([...given.folders, given.store].includes("")) throw new Error("A jail's folder cannot be an empty name.");
  const isLocal = targets.every((target) => target === Deno.build.target);
  const store = given.store ?? (isLocal ? defaultStore(currentMachine()) : undefined);
  if (!store) throw new Error("Name the store with --backup-dir: its place on the target machine is not known here.");
  if (isLocal) {
    const jail = { folders: given.folders.map((folder) => resolve(base, folder)), store: resolve(base, store) };
    return { ...jail, realPaths: [...jail.folders, jail.store].flatMap((path) => realOrNothing(path) ?? []) };
  }
  for (const target of targets) {
    const stray = [...given.folders, store].find((path) => !isAbsoluteOn(target, path));
    if (stray) throw new Error(`${stray} is not an absolute path on ${target}.`);
  }
  return { folders: given.folders, store, realPaths: [] };
}

/** Deno's flags for a binary. A jailed one reads its environment to find the store, and runs no programs. */
export function permissionFlags(jail?: Jail): string[] {
  if (!jail) return ["-A"];
  const list = pathsOf(jail).join(",");
  // Unless told otherwise, Deno may import from a few public hosts.
  return [`--allow-read=${list}`, `--allow-write=${list}`, "--allow-env", "--deny-import"];
}

function pathsOf({ folders, store, realPaths }: Jail): string[] {
  return [...new Set([...folders, store, ...realPaths])];
}

function isAbsoluteOn(target: string, path: string): boolean {
  return target.includes("windows") ? /^[a-z]:[\\/]/i.test(win32.parse(path).root) : posix.isAbsolute(path);
}
