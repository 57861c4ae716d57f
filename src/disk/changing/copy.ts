import { Buffer } from "node:buffer";
import { join } from "node:path";
import { ToolError } from "../../base/errors.ts";
import type { BrokerService } from "../../threads/broker_messages.ts";
import type { Job } from "../../threads/job.ts";
import type { AllowedPath } from "../allowed_path.ts";
import { isRefusal } from "../failure.ts";
import { modeOf } from "../reading.ts";
import { giveMode, giveOwner, writeAll } from "./files.ts";
import { syncFolderAt } from "./folders.ts";
import { ignoreIfUnsupported } from "./sync.ts";

const CHUNK_BYTES = 1024 * 1024;
const SETGID = 0o2000;
const EMPTY_BLOCK = new Uint8Array(4096);

export interface CopyOptions {
  job: Job;
  broker: Pick<BrokerService, "symlink" | "copyAttributes">;
  /** Paths below the source, with slashes, to leave out. */
  skip?: ReadonlySet<string>;
  /** The copy stands in for a move, so it keeps times, owners, ACLs and the hard links inside it as well. */
  asMove?: boolean;
}

/** Copies a file, a link or a folder to a new name, with its modes, and syncs it. */
export async function copyTree(from: AllowedPath, to: AllowedPath, options: CopyOptions): Promise<void> {
  const { job, broker, skip, asMove } = options;
  const buffer = new Uint8Array(CHUNK_BYTES);
  const copiedInodes = new Map<string, string>();

  const copyMetadata = async (source: string, target: string, info: Deno.FileInfo): Promise<void> => {
    const ownerKept = asMove && tryOwner(target, info);
    // As with mv, what the other disk cannot hold does not stop the move.
    if (asMove) await broker.copyAttributes({ from: source, to: target });
    const made = Deno.lstatSync(target);
    const inherited = asMove ? 0 : modeOf(made) & SETGID;
    giveMode(target, made, inherited | modeOf(info) & (ownerKept || info.isDirectory ? 0o7777 : 0o777));
    if (asMove && info.mtime && Deno.build.os !== "windows") {
      Deno.utimeSync(target, info.atime ?? info.mtime, info.mtime);
    }
  };

  const copyFile = async (source: string, target: string, info: Deno.FileInfo): Promise<void> => {
    // Deno rounds a large inode number, as on overlayfs and NTFS, and then different files share one.
    const isKnownLink = (info.nlink ?? 1) > 1 && Number.isSafeInteger(info.ino);
    const inode = asMove && isKnownLink ? `${info.dev}:${info.ino}` : undefined;
    if (inode && copiedInodes.has(inode)) return Deno.linkSync(copiedInodes.get(inode)!, target);
    if (inode) copiedInodes.set(inode, target);
    using input = Deno.openSync(source);
    using output = Deno.openSync(target, { write: true, createNew: true, mode: 0o600 });
    const hasHoles = Deno.build.os !== "windows" && (info.blocks ?? Infinity) * 512 < info.size;
    for (let count; (count = input.readSync(buffer));) {
      (hasHoles ? writeWithHoles : writeAll)(output, buffer.subarray(0, count));
      await job.yieldIfDue();
    }
    if (hasHoles) output.truncateSync(output.seekSync(0, Deno.SeekMode.Current));
    if (asMove && info.mtime && Deno.build.os === "windows") output.utimeSync(info.atime ?? info.mtime, info.mtime);
    await copyMetadata(source, target, info);
    await output.sync().catch(ignoreIfUnsupported);
  };

  const copy = async (source: string, target: string, relative: string): Promise<void> => {
    await job.yieldIfDue();
    const info = Deno.lstatSync(source);
    if (info.isSymlink) {
      return await broker.symlink({ path: target, target: Deno.readLinkSync(source), toFolder: leadsToFolder(source) });
    }
    if (info.isFile) return await copyFile(source, target, info);
    if (!info.isDirectory) {
      const message = `${join(from.shown, relative)} is a pipe, socket or device, which cannot go to another disk.`;
      throw new ToolError("NOT_A_FILE", message, "Delete it first, with permanent: true.");
    }
    Deno.mkdirSync(target, { mode: 0o700 });
    for (const { name } of [...Deno.readDirSync(source)]) {
      const inner = relative ? `${relative}/${name}` : name;
      if (!skip?.has(inner)) await copy(join(source, name), join(target, name), inner);
    }
    syncFolderAt(target);
    await copyMetadata(source, target, info);
  };

  await copy(from.real, to.real, "");
}

/** Seeks past blocks of zeros. The caller sets the file's length, in case it ends with some. */
function writeWithHoles(file: Deno.FsFile, bytes: Uint8Array): void {
  const isEmpty = (at: number): boolean =>
    Buffer.compare(bytes.subarray(at, at + EMPTY_BLOCK.length), EMPTY_BLOCK) === 0;
  for (let start = 0, end = 0; start < bytes.length; start = end) {
    const isHole = isEmpty(start);
    do end += EMPTY_BLOCK.length; while (end < bytes.length && isEmpty(end) === isHole);
    if (isHole) file.seekSync(end - start, Deno.SeekMode.Current);
    else writeAll(file, bytes.subarray(start, end));
  }
}

/** Only a privileged process may give a file away. */
function tryOwner(target: string, wanted: Deno.FileInfo): boolean {
  try {
    giveOwner(target, Deno.lstatSync(target), wanted);
    return true;
  } catch (error) {
    if (isRefusal(error)) return false;
    throw error;
  }
}

/** Windows has two kinds of link. */
function leadsToFolder(link: string): boolean {
  try {
    return Deno.build.os === "windows" && Deno.statSync(link).isDirectory;
  } catch {
    return false;
  }
}
