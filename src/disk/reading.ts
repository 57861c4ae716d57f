import { ToolError } from "../base/errors.ts";
import type { AllowedPath } from "./allowed_path.ts";
import { unlessAbsent } from "./failure.ts";
import { recheckedPath } from "./symlink_race.ts";

/** "other" is a pipe, a socket or a device. */
export type Kind = "file" | "dir" | "link" | "other";

export interface Stats {
  kind: Kind;
  size: number;
  /** Permission bits. On Windows they say only whether the file is read-only. */
  mode: number;
  /** The number of hard links. */
  links: number;
  modified?: Date;
  accessed?: Date;
  created?: Date;
}

export function kindOf(entry: Pick<Deno.DirEntry, "isFile" | "isDirectory" | "isSymlink">): Kind {
  return entry.isFile ? "file" : entry.isSymlink ? "link" : entry.isDirectory ? "dir" : "other";
}

export function modeOf(info: Deno.FileInfo): number {
  return (info.mode ?? 0o666) & 0o7777;
}

/** Describes the path itself, not what a link points to. Undefined if nothing is there. */
export function stat(path: AllowedPath): Stats | undefined {
  const info = unlessAbsent(() => Deno.lstatSync(recheckedPath(path)));
  return info && {
    kind: kindOf(info),
    size: info.size,
    mode: modeOf(info),
    links: info.nlink ?? 1,
    modified: info.mtime ?? undefined,
    accessed: info.atime ?? undefined,
    created: info.birthtime ?? undefined,
  };
}

/** Tells a file from one that takes its name later. Undefined if nothing is there. */
export function identityOf(path: AllowedPath): string | undefined {
  const info = unlessAbsent(() => Deno.lstatSync(path.real));
  return info && `${info.dev}:${info.ino}:${info.birthtime?.getTime()}`;
}

export function readLink(path: AllowedPath): string {
  return Deno.readLinkSync(recheckedPath(path));
}

/** Every entry, in the disk's order and with no rule applied. Tools use `Policy.entries`. */
export function list(folder: AllowedPath): { name: string; kind: Kind }[] {
  const entries = [];
  const real = recheckedPath(folder, { follows: true });
  for (const entry of Deno.readDirSync(real)) entries.push({ name: entry.name, kind: kindOf(entry) });
  return entries;
}

export function notAFile(path: AllowedPath, kind: Kind): ToolError {
  const what = { file: "a file", dir: "a folder", link: "a link", other: "a pipe, socket or device" }[kind];
  const hint = kind === "dir" ? "Use list_directory, or name a file inside it." : "Name a regular file.";
  return new ToolError("NOT_A_FILE", `${path.shown} is ${what}.`, hint);
}

/** An open regular file. */
export class FileReader implements Disposable {
  #position = 0;

  private constructor(private readonly file: Deno.FsFile, readonly size: number) {}

  /** Refuses a pipe or a device before opening it, since opening one can block for ever. */
  static open(path: AllowedPath): FileReader {
    const info = Deno.lstatSync(recheckedPath(path));
    if (!info.isFile) throw notAFile(path, kindOf(info));
    return new FileReader(Deno.openSync(path.real), info.size);
  }

  /** Fewer than `length` bytes come only at the end of the file. */
  read(start: number, length: number): Uint8Array {
    const bytes = new Uint8Array(Math.max(0, Math.min(length, this.size - start)));
    return bytes.subarray(0, this.readInto(bytes, start));
  }

  /** Fills `buffer` as far as the file goes, and returns the count. */
  readInto(buffer: Uint8Array, start: number): number {
    if (start !== this.#position) this.file.seekSync(start, Deno.SeekMode.Start);
    let filled = 0;
    while (filled < buffer.length) {
      const count = this.file.readSync(buffer.subarray(filled));
      if (!count) break;
      filled += count;
    }
    this.#position = start + filled;
    return filled;
  }

  [Symbol.dispose](): void {
    this.file.close();
  }
}

/** The whole file, or a part of it. */
export function readBytes(path: AllowedPath, start = 0, length = Infinity): Uint8Array {
  using reader = FileReader.open(path);
  return reader.read(start, length);
}
