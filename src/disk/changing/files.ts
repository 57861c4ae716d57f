// Changing one file. Each function syncs the file; the caller syncs its folder, once for many files.
import { Buffer } from "node:buffer";
import { setImmediate } from "node:timers/promises";
import { ToolError } from "../../base/errors.ts";
import type { AllowedPath } from "../allowed_path.ts";
import { errnoOf, isCrossDevice, isHeld, isRefusal, unlessAbsent } from "../failure.ts";
import { FileReader, modeOf } from "../reading.ts";
import { type Bytes, chunksOf, openBytes } from "../stored_bytes.ts";
import { notePossibleLink } from "../symlink_race.ts";
import { syncFile } from "./sync.ts";

const ON_WINDOWS = Deno.build.os === "windows";
const RETRY_DELAYS_MS = [10, 20, 40, 80, 150, 300, 400];
const COMPARED = new Uint8Array(256 * 1024);

/** Retries for about a second, for a scanner, an indexer or an editor to let go. Windows reports some locks as access denied. */
export async function retryWhileHeld<T>(attempt: () => T): Promise<T> {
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
export function holds(path: AllowedPath, bytes: Bytes): boolean {
  using reader = FileReader.open(path);
  using expected = openBytes(bytes);
  for (let start = 0;; start += COMPARED.length) {
    const count = reader.readInto(COMPARED, start);
    if (Buffer.compare(COMPARED.subarray(0, count), expected.read(start, COMPARED.length)) !== 0) return false;
    if (count < COMPARED.length) return true;
  }
}

/** Other calls get a turn between the chunks of a large content. */
async function writeChunks(file: Deno.FsFile, bytes: Bytes | AsyncIterable<Uint8Array>): Promise<void> {
  for await (const chunk of Symbol.asyncIterator in bytes ? bytes : chunksOf(bytes)) {
    writeAll(file, chunk);
    if ("path" in bytes) await setImmediate();
  }
}

/** A rename would replace a file that we may not write, so ask the OS first. */
export async function requireWritable(path: AllowedPath): Promise<void> {
  (await retryWhileHeld(() => Deno.openSync(path.real, { write: true }))).close();
}

export interface CreateOptions {
  /** Without it, the umask decides. */
  mode?: number;
  /** Runs last before the file gets its name, and throws to stop that. */
  recheck?(): void;
}

/** Writes a new file whole, then gives it its name. */
export async function createFile(
  path: AllowedPath,
  temp: AllowedPath,
  bytes: Bytes | AsyncIterable<Uint8Array>,
  { mode, recheck }: CreateOptions = {},
): Promise<void> {
  await writeTemp(temp, bytes, { mode });
  await rename(temp, path, recheck);
}

export interface ReplaceOptions {
  /** Runs last before the old bytes go, and throws to keep them. */
  recheck(): void;
  /** Gives the temporary file the old one's ACL and extended attributes. False if it cannot. */
  keepAccess?(temp: AllowedPath): Promise<boolean>;
  /** Runs a write in place, which a crash could tear. */
  inPlace(write: () => Promise<void>): Promise<void>;
  /** Whether a failure to make the temporary file is one more reason to write in place. */
  alsoInPlace?(error: unknown): boolean;
}

/** Replaces by rename where that keeps the file's links, owner and access, and else writes in place. */
export async function replaceFile(
  path: AllowedPath,
  temp: AllowedPath,
  bytes: Bytes,
  { recheck, keepAccess, inPlace, alsoInPlace }: ReplaceOptions,
): Promise<void> {
  const old = Deno.lstatSync(path.real);
  if ((old.nlink ?? 1) <= 1) {
    const discard = (): void => {
      if (unlessAbsent(() => Deno.lstatSync(temp.real))) Deno.removeSync(temp.real);
    };
    try {
      if (await writeTemp(temp, bytes, { mode: modeOf(old), owner: old, keepAccess })) {
        return await rename(temp, path, recheck);
      }
      discard();
    } catch (error) {
      discard();
      if (error instanceof ToolError || !(renameCannotWork(error) || alsoInPlace?.(error))) throw error;
    }
  }
  await inPlace(() => writeAt(path, 0, bytes, recheck));
}

/** The owner or the folder is not ours, the file is a bind mount, or Windows has it open. */
function renameCannotWork(error: unknown): boolean {
  return isRefusal(error) || isHeld(error) || isCrossDevice(error) ||
    ["EBUSY", "EROFS", "EINVAL"].includes(errnoOf(error) ?? "");
}

/** False if `keepAccess` failed. */
async function writeTemp(
  temp: AllowedPath,
  bytes: Bytes | AsyncIterable<Uint8Array>,
  like: { mode?: number; owner?: Deno.FileInfo } & Pick<ReplaceOptions, "keepAccess">,
): Promise<boolean> {
  using file = Deno.openSync(temp.real, {
    write: true,
    createNew: true,
    mode: like.mode === undefined ? 0o666 : 0o600,
  });
  if (bytes instanceof Uint8Array) writeAll(file, bytes);
  else await writeChunks(file, bytes);
  if (like.mode !== undefined) {
    const made = file.statSync();
    if (like.owner) giveOwner(temp.real, made, like.owner);
    if (like.keepAccess && !await like.keepAccess(temp)) return false;
    // After the owner, whose change clears the set-user-id bit.
    giveMode(temp.real, file.statSync(), like.mode);
  }
  syncFile(file);
  return true;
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

/** Makes `bytes` the rest of the file from `start` on. It cuts last, so that the old bytes keep their disk space. */
export async function writeAt(
  path: AllowedPath,
  start: number,
  bytes: Bytes,
  recheck?: () => void,
): Promise<void> {
  using file = await retryWhileHeld(() => Deno.openSync(path.real, { write: true }));
  recheck?.();
  file.seekSync(start, Deno.SeekMode.Start);
  if (bytes instanceof Uint8Array) writeAll(file, bytes);
  else await writeChunks(file, bytes);
  file.truncateSync(start + bytes.length);
  syncFile(file);
}

/** Never overwrites what another program appends at the same moment. Resolves to the offset where the bytes landed. */
export async function append(path: AllowedPath, bytes: Uint8Array): Promise<number> {
  using file = await retryWhileHeld(() => Deno.openSync(path.real, { append: true }));
  writeAll(file, bytes);
  const end = file.seekSync(0, Deno.SeekMode.Current);
  syncFile(file);
  return end - bytes.length;
}

/** `recheck` runs just before each try, and throws to stop the rename. */
export async function rename(from: AllowedPath, to: AllowedPath, recheck?: () => void): Promise<void> {
  try {
    await retryWhileHeld(() => {
      recheck?.();
      notePossibleLink(to.real);
      Deno.renameSync(from.real, to.real);
    });
  } catch (error) {
    if (ON_WINDOWS || !isRefusal(error) || !renameReadOnlyFolder(from.real, to.real)) throw error;
  }
}

/** A folder needs write permission on itself to get a new parent. False if that is not the obstacle. */
function renameReadOnlyFolder(from: string, to: string): boolean {
  const info = Deno.lstatSync(from);
  if (!info.isDirectory || (modeOf(info) & 0o200) !== 0) return false;
  Deno.chmodSync(from, modeOf(info) | 0o200);
  let place = from;
  try {
    Deno.renameSync(from, to);
    place = to;
  } finally {
    Deno.chmodSync(place, modeOf(info));
  }
  return true;
}

/** For the store's own bookkeeping, which a crash may lose. */
export function writeUnsynced(path: AllowedPath, bytes: Uint8Array = new Uint8Array()): void {
  using file = Deno.openSync(path.real, { write: true, create: true, truncate: true, mode: 0o600 });
  writeAll(file, bytes);
}

/** Sets a file's modification time to now. */
export function touch(path: AllowedPath): void {
  const now = new Date();
  using file = ON_WINDOWS ? Deno.openSync(path.real, { write: true }) : undefined;
  if (file) file.utimeSync(now, now);
  else Deno.utimeSync(path.real, now, now);
}
