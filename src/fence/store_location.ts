import { isAbsolute, join } from "node:path";
import { messageOf } from "../base/errors.ts";
import type { Machine } from "../base/machine.ts";
import { readEnv } from "../base/permissions.ts";
import type { Settings } from "../base/settings.ts";
import { prepareStore } from "../broker/files/store_folder.ts";
import { toAbsolute } from "../policy/spelling.ts";
import type { StoreLocation } from "../threads/core_messages.ts";
import { startingFolder } from "./starting_folder.ts";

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

export function defaultStore({ os, home }: Machine): string | undefined {
  const chosen = os === "darwin" ? undefined : readEnv(os === "windows" ? "LOCALAPPDATA" : "XDG_STATE_HOME");
  if (chosen && isAbsolute(chosen)) return join(chosen, "fencefs");
  const usual = { linux: ".local/state", darwin: "Library/Application Support", windows: "AppData/Local" }[os];
  return home && join(home, usual, "fencefs");
}
