// The folder of the audit log. Several servers and users may share it.
import { userInfo } from "node:os";
import { messageOf, StartError } from "../../base/errors.ts";
import type { Machine, Root } from "../../base/machine.ts";
import { isGranted, readEnv } from "../../base/permissions.ts";
import type { RootRequest } from "../../base/settings.ts";
import { requireFlags } from "../../broker/files/store_folder.ts";
import { currentMachine } from "../../fence/machine.ts";
import { needsEveryPermission } from "../../fence/obstacles.ts";
import { RootFinder } from "../../fence/roots.ts";
import { startingFolder } from "../../fence/starting_folder.ts";
import { isInside } from "../../policy/paths.ts";
import { toAbsolute } from "../../policy/spelling.ts";
import { LogFiles } from "./log_files.ts";

export interface OpenLog {
  files: LogFiles;
  /** Looked up at the start, since Landlock later closes the system's list of users. */
  user?: string;
}

const openLogs = new Map<string, OpenLog>();

/**
 * Makes the folder and its log if need be, and gives the folder's real path.
 * @throws {StartError} If the log cannot be kept there.
 */
export function prepareLogFolder(given: string, roots: RootRequest[]): string {
  const machine = currentMachine();
  try {
    const path = toAbsolute(given, { machine, base: startingFolder() });
    requireFlags(path);
    Deno.mkdirSync(path, { recursive: true, mode: 0o700 });
    const real = Deno.realPathSync(path);
    requirePlaceForLog(real, new RootFinder(machine).find(roots), machine);
    openLogs.set(real, { files: LogFiles.open(real), user: userName() });
    return real;
  } catch (error) {
    throw new StartError(`--log-dir: The log cannot be kept in ${given}: ${messageOf(error)}. Name another folder.`);
  }
}

/** @throws If the log may not be kept at this real path, even where it could be written. */
export function requirePlaceForLog(real: string, roots: Root[], machine: Machine): void {
  if (needsEveryPermission(real, machine)) throw new Error("Deno refuses that place to a fenced process");
  const held = roots.find((root) => isInside(real, root.real, machine));
  if (held) throw new Error(`it is hidden from every tool, and that would hide the root ${held.given}`);
}

/** The log of a folder that `prepareLogFolder` gave. */
export function logIn(folder: string): OpenLog {
  return openLogs.get(folder)!;
}

function userName(): string | undefined {
  try {
    if (isGranted({ name: "sys" })) return userInfo().username;
  } catch {
    // The user has no entry in the system's list, as in many containers.
  }
  return readEnv("USER") ?? readEnv("USERNAME");
}
