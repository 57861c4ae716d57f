import { join } from "node:path";
import type { AllowedPath } from "../allowed_path.ts";
import { errnoOf, isAbsence, isRefusal, unlessAbsent } from "../failure.ts";
import { patiently } from "./files.ts";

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
  return patiently(() => Deno.removeSync(path.real));
}

/** Removes all that is at `path`, if anything is. Links are removed, never followed. */
export async function removeTree(path: AllowedPath): Promise<void> {
  if (!unlessAbsent(() => Deno.lstatSync(path.real))) return;
  try {
    await Deno.remove(path.real, { recursive: true });
  } catch (error) {
    if (!isRefusal(error)) throw error;
    openUp(path.real);
    await patiently(() => Deno.removeSync(path.real, { recursive: true }));
  }
}

/** A folder without write permission keeps its entries, and on Windows a read-only file keeps itself. */
function openUp(path: string): void {
  const info = Deno.lstatSync(path);
  if (info.isDirectory || (info.isFile && Deno.build.os === "windows")) Deno.chmodSync(path, 0o700);
  if (info.isDirectory) { for (const entry of Deno.readDirSync(path)) openUp(join(path, entry.name)); }
}

export function syncFolder(folder: AllowedPath): void {
  syncFolderAt(folder.real);
}

/** Makes a folder's entries durable, where the OS and the volume offer that. */
export function syncFolderAt(folder: string): void {
  if (Deno.build.os === "windows") return;
  try {
    using handle = Deno.openSync(folder);
    handle.syncSync();
  } catch (error) {
    const notOffered = isRefusal(error) || ["EINVAL", "ENOTSUP", "EOPNOTSUPP"].includes(errnoOf(error) ?? "");
    if (!notOffered && !isAbsence(error)) throw error;
  }
}
