// The files of the audit log. Several servers may share them.
import { join } from "node:path";
import { messageOf, StartError } from "../../base/errors.ts";
import { LIMITS } from "../../base/limits.ts";
import type { Machine, Root } from "../../base/machine.ts";
import type { RootRequest } from "../../base/settings.ts";
import { requireFlags } from "../../broker/files/store_folder.ts";
import { currentMachine } from "../../fence/machine.ts";
import { needsEveryPermission } from "../../fence/obstacles.ts";
import { RootFinder } from "../../fence/roots.ts";
import { startingFolder } from "../../fence/starting_folder.ts";
import { isInside } from "../../policy/paths.ts";
import { toAbsolute } from "../../policy/spelling.ts";

export const OLD_FILES = 3;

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
    append(real, "");
    if (machine.os !== "windows") Deno.chmodSync(logFile(real), 0o600);
    // Rotation needs the folder to be writable, and not only the log.
    openLock(real).close();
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

/** Adds one line, and rotates a full log. */
export function appendLine(folder: string, line: string): void {
  append(folder, `${line}\n`);
  if (!isFull(folder)) return;
  using lock = openLock(folder);
  // Whoever holds the lock is rotating, and may have finished since the check above.
  if (!lock.tryLockSync(true) || !isFull(folder)) return;
  for (let age = OLD_FILES; age > 0; age--) {
    try {
      Deno.renameSync(logFile(folder, age - 1), logFile(folder, age));
    } catch (error) {
      if (!(error instanceof Deno.errors.NotFound)) throw error;
    }
  }
  append(folder, "");
}

/** One write in append mode, so lines of several servers never mix. One that races a rotation lands in the old file. */
function append(folder: string, text: string): void {
  if (statIfAny(logFile(folder))?.isFile === false) throw new Error(`${logFile(folder)} is not a regular file`);
  Deno.writeTextFileSync(logFile(folder), text, { append: true, mode: 0o600 });
}

function isFull(folder: string): boolean {
  return (statIfAny(logFile(folder))?.size ?? 0) >= LIMITS.auditLog.value;
}

function statIfAny(path: string): Deno.FileInfo | undefined {
  try {
    return Deno.lstatSync(path);
  } catch {
    return undefined;
  }
}

function openLock(folder: string): Deno.FsFile {
  return Deno.openSync(join(folder, "operations.lock"), { write: true, create: true, mode: 0o600 });
}

export function logFile(folder: string, age = 0): string {
  return join(folder, age === 0 ? "operations.jsonl" : `operations.${age}.jsonl`);
}
