import { join } from "node:path";
import { ToolError } from "../../base/errors.ts";
import type { Job } from "../../threads/job.ts";
import type { AllowedPath } from "../allowed_path.ts";
import { isAbsence, isRefusal, unlessAbsent } from "../failure.ts";
import { modeOf } from "../reading.ts";
import { retryWhileHeld } from "./files.ts";
import { syncFile } from "./sync.ts";

/** Synced folders, such as OneDrive's, can answer "exists" for the folder that they have just made. */
export function makeFolder(path: AllowedPath, mode?: number): void {
  try {
    Deno.mkdirSync(path.real, { mode });
  } catch (error) {
    if (!(error instanceof Deno.errors.AlreadyExists) || !Deno.lstatSync(path.real).isDirectory) throw error;
  }
}

/** Removes a file, a link or an empty folder. */
export function removeEntry(path: AllowedPath): Promise<void> {
  return retryWhileHeld(() => Deno.removeSync(path.real));
}

/** Removes all that is at `path`, if anything is. Links are removed, never followed. */
export async function removeTree(path: AllowedPath): Promise<void> {
  if (!unlessAbsent(() => Deno.lstatSync(path.real))) return;
  try {
    await Deno.remove(path.real, { recursive: true });
  } catch (error) {
    if (!isRefusal(error)) throw error;
    makeRemovable(path.real);
    await retryWhileHeld(() => Deno.removeSync(path.real, { recursive: true }));
  }
}

/**
 * Refuses a tree that could be renamed away but never removed, because another user's folder in it is closed to us.
 * `ours` is anything that this user made, since a scoped Worker may not ask for its user id.
 */
export async function requireRemovable(top: AllowedPath, ours: AllowedPath, job: Job): Promise<void> {
  const user = Deno.lstatSync(ours.real).uid;
  if (!user || !Deno.lstatSync(top.real).isDirectory) return;
  for (const pending = [""]; pending.length > 0;) {
    await job.yieldIfDue();
    const relative = pending.pop()!;
    const folder = join(top.real, relative);
    const info = Deno.lstatSync(folder);
    // `removeTree` can chmod a folder of our own.
    if (info.uid === user && (modeOf(info) & 0o500) !== 0o500) continue;
    const entries = [...Deno.readDirSync(folder)];
    if (entries.length > 0 && info.uid !== user && (modeOf(info) & 0o022) === 0) {
      const message = `${join(top.shown, relative)} belongs to another user, who alone may remove what is in it.`;
      throw new ToolError("IO", message, "Ask the user to remove it, or to change its owner.");
    }
    for (const entry of entries) if (entry.isDirectory) pending.push(join(relative, entry.name));
  }
}

/** Adds the permissions that removal needs: to folders, and on Windows to read-only files. */
function makeRemovable(path: string): void {
  const info = Deno.lstatSync(path);
  if (info.isDirectory || (info.isFile && Deno.build.os === "windows")) Deno.chmodSync(path, 0o700);
  if (info.isDirectory) { for (const entry of Deno.readDirSync(path)) makeRemovable(join(path, entry.name)); }
}

export function syncFolder(folder: AllowedPath): void {
  syncFolderAt(folder.real);
}

/** Makes a folder's entries durable, where the OS and the volume offer that. */
export function syncFolderAt(folder: string): void {
  if (Deno.build.os === "windows") return;
  try {
    using handle = Deno.openSync(folder);
    syncFile(handle);
  } catch (error) {
    if (!isRefusal(error) && !isAbsence(error)) throw error;
  }
}
