import { isAbsolute, join } from "node:path";
import { messageOf } from "../base/errors.ts";
import type { Machine } from "../base/machine.ts";
import { readEnv } from "../base/permissions.ts";
import type { Settings } from "../base/settings.ts";
import { prepareStore } from "../broker/files/store_folder.ts";
import { toAbsolute } from "../policy/spelling.ts";
import type { StoreLocation } from "../threads/core_messages.ts";
import { folderIdOf } from "./roots.ts";
import { startingFolder } from "./starting_folder.ts";
import { storeInAppData } from "./windows_packages.ts";

/** Finds the store's folder and makes it if need be. Never throws: what goes wrong becomes its `problem`. */
export function locateStore(settings: Settings, machine: Machine): StoreLocation {
  const path = settings.backupDir ?? defaultStore(machine);
  if (path === undefined) return { path: "", problem: "has no default place, since the home folder is unknown" };
  try {
    return prepareStore(toAbsolute(path, { machine, base: startingFolder() }));
  } catch (error) {
    return { path, problem: `cannot be written: ${messageOf(error)}` };
  }
}

export function defaultStore({ os, home }: Machine, env: typeof readEnv = readEnv): string | undefined {
  if (os === "windows") return defaultOnWindows(home, env("LOCALAPPDATA"));
  const chosen = os === "darwin" ? undefined : env("XDG_STATE_HOME");
  if (chosen && isAbsolute(chosen)) return join(chosen, "fencefs");
  const usual = { linux: ".local/state", darwin: "Library/Application Support" }[os];
  return home && join(home, usual, "fencefs");
}

/** Outside AppData, so that a packaged client and a terminal share it. A store that is already there stays in use. */
function defaultOnWindows(home: string | undefined, named: string | undefined): string | undefined {
  const appData = named && isAbsolute(named) ? named : home && join(home, "AppData/Local");
  if (!home) return appData && join(appData, "fencefs");
  return storeInAppData(appData!) ?? join(home, ".fencefs");
}

/** A store as found on disk. Landlock rules bind to inodes, not names, so a new `folderId` needs a new fence. */
export interface FoundStore extends StoreLocation {
  folderId?: string;
}

/** Follows the store's folder when a person deletes or replaces it under a running server. */
export class WatchedStore {
  #found: FoundStore;
  /** A store that was unusable from the start is not tried again. */
  readonly #wasUsable: boolean;

  constructor(first: StoreLocation) {
    this.#wasUsable = !first.problem;
    this.#found = withFolderId(first);
  }

  get found(): FoundStore {
    return this.#found;
  }

  /** Cheap enough to ask before each call. */
  get needsRenewal(): boolean {
    const { path, folderId } = this.#found;
    return this.#wasUsable && (folderId === undefined || folderIdAt(path) !== folderId);
  }

  /** @param prepare Makes the folder, from a thread that Landlock does not confine. */
  async renew(prepare: (path: string) => Promise<StoreLocation>): Promise<void> {
    const { path, problem: earlier } = this.#found;
    const prepared = await prepare(path);
    // Whoever can write beside the store could otherwise choose a folder for the core to write in.
    const redirected = prepared.path === path ? undefined : "became a link; restart the server to follow it";
    const problem = redirected ?? prepared.problem;
    // A problem that lasts keeps its first wording, or each call would replace the core.
    this.#found = problem ? { path, problem: earlier ?? problem } : withFolderId(prepared);
  }
}

function withFolderId(store: StoreLocation): FoundStore {
  return store.problem ? store : { ...store, folderId: folderIdAt(store.path) };
}

/** Undefined unless a real folder is there. */
function folderIdAt(path: string): string | undefined {
  try {
    return Deno.lstatSync(path).isSymlink ? undefined : folderIdOf(path);
  } catch {
    return undefined;
  }
}
