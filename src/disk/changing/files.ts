// Changing one file. Each function syncs the file; the caller syncs its folder, once for many files.
import { Buffer } from "node:buffer";
import type { AllowedPath } from "../allowed_path.ts";
import { errnoOf, isCrossDevice, isHeld, isRefusal, unlessAbsent } from "../failure.ts";
import { FileReader, modeOf } from "../reading.ts";
import { notePossibleLink } from "../symlink_race.ts";
import { syncFile } from "./sync.ts";

const ON_WINDOWS = Deno.build.os === "windows";
const RETRY_DELAYS_MS = [10, 20, 40, 80, 150, 300, 400];
const COMPARED = new Uint8Array(256 * 1024);

/** Waits about a second for a scanner, an indexer or an editor to let go. Windows reports some holds as a refusal. */
export async function patiently<T>(attempt: () => T): Promise<T> {
  for (const delay of RETRY_DELAYS_MS) {
    try {
      return attempt();
    } catch (error) {
      if (!ON_WINDOWS || !(isHeld(error) || isRefusal(error))) throw error;
    }
    await new Promise((resolve) => setTimeout(resolve, delay));
  }
  return attempt();
}

export function writeAll(file: Deno.FsFile, bytes: Uint8Array): void {
  for (let done = 0; done < bytes.length;) done += file.writeSync(bytes.subarray(done));
}

/** Compares in blocks, so that checking a large file takes no second copy of it in memory. */
export function holds(path: AllowedPath, bytes: Uint8Array): boolean {
  using reader = FileReader.open(path);
  for (let start = 0;; start += COMPARED.length) {
    const count = reader.readInto(COMPARED, start);
    if (Buffer.compare(COMPARED.subarray(0, count), bytes.subarray(start, start + COMPARED.length)) !== 0) return false;
    if (count < COMPARED.length) return true;
  }
}

/** A rename would replace a file that we may not write, so ask the OS first. */
export async function requireWritable(path: AllowedPath): Promise<void> {
  (await patiently(() => Deno.openSync(path.real, { write: true }))).close();
}

/** Writes a new file whole, then gives it its name. Without `mode`, the umask decides. */
export async function createFile(
  path: AllowedPath,
  temp: AllowedPath,
  bytes: Uint8Array,
  mode?: number,
): Promise<void> {
  writeTemp(temp, bytes, { mode });
  await rename(temp, path);
}

/** Replaces by rename where that keeps the file's links and owner, and else writes in place. */
export async function replaceFile(path: AllowedPath, temp: AllowedPath, bytes: Uint8Array): Promise<void> {
  const old = Deno.lstatSync(path.real);
  if ((old.nlink ?? 1) <= 1) {
    try {
      writeTemp(temp, bytes, { mode: modeOf(old), owner: old });
      return await rename(temp, path);
    } catch (error) {
      unlessAbsent(() => Deno.lstatSync(temp.real) && Deno.removeSync(temp.real));
      if (!renameCannotWork(error)) throw error;
    }
  }
  await writeAt(path, 0, bytes);
}

/** The owner or the folder is not ours, the file is a bind mount, or Windows has it open. */
function renameCannotWork(error: unknown): boolean {
  return isRefusal(error) || isHeld(error) || isCrossDevice(error) ||
    ["EBUSY", "EROFS", "EINVAL"].includes(errnoOf(error) ?? "");
}

function writeTemp(temp: AllowedPath, bytes: Uint8Array, like: { mode?: number; owner?: Deno.FileInfo }): void {
  using file = Deno.openSync(temp.real, {
    write: true,
    createNew: true,
    mode: like.mode === undefined ? 0o666 : 0o600,
  });
  writeAll(file, bytes);
  if (like.mode !== undefined) {
    const made = file.statSync();
    if (like.owner) giveOwner(temp.real, made, like.owner);
    // After the owner, whose change clears the set-user-id bit.
    giveMode(temp.real, made, like.mode);
  }
  syncFile(file);
}

export function giveOwner(path: string, now: Deno.FileInfo, wanted: Deno.FileInfo): void {
  if (!ON_WINDOWS && (now.uid !== wanted.uid || now.gid !== wanted.gid)) Deno.chownSync(path, wanted.uid, wanted.gid);
}

/** Skips a call that would change nothing, since volumes with fixed modes refuse every chmod. */
export function giveMode(path: string, now: Deno.FileInfo, mode: number): void {
  if (modeOf(now) !== mode) Deno.chmodSync(path, mode);
}

export function setMode(path: AllowedPath, mode: number): void {
  giveMode(path.real, Deno.lstatSync(path.real), mode);
}

/** Makes `bytes` the rest of the file from `start` on. It cuts last, so that the old bytes keep their room on disk. */
export async function writeAt(path: AllowedPath, start: number, bytes: Uint8Array): Promise<void> {
  using file = await patiently(() => Deno.openSync(path.real, { write: true }));
  file.seekSync(start, Deno.SeekMode.Start);
  writeAll(file, bytes);
  file.truncateSync(start + bytes.length);
  syncFile(file);
}

/** Never overwrites what another program appends at the same moment. */
export async function append(path: AllowedPath, bytes: Uint8Array): Promise<void> {
  using file = await patiently(() => Deno.openSync(path.real, { append: true }));
  writeAll(file, bytes);
  syncFile(file);
}

export function rename(from: AllowedPath, to: AllowedPath): Promise<void> {
  return patiently(() => {
    notePossibleLink(to.real);
    Deno.renameSync(from.real, to.real);
  });
}

export function createEmptyFile(path: AllowedPath): void {
  Deno.openSync(path.real, { write: true, create: true, mode: 0o600 }).close();
}
