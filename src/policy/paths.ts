// Comparing absolute, normal paths, for any platform.
import { posix, win32 } from "node:path";
import type { Machine, Mount } from "../messages.ts";

export function pathsOf(machine: Machine): typeof posix {
  return machine.os === "windows" ? win32 : posix;
}

/** The mount that holds `path`. Of two at one point, the later one covers the earlier. */
export function mountOf(path: string, machine: Machine): Mount | undefined {
  let found: Mount | undefined;
  for (const mount of machine.mounts) {
    if (startsWithFolder(path, mount.point, "/") && mount.point.length >= (found?.point.length ?? 0)) found = mount;
  }
  return found;
}

/** The Windows folder that a WSL mount shows, such as `C:\` or `\\server\share`. */
export function windowsSourceOf(mount: Mount): string | undefined {
  if (!["drvfs", "9p", "virtiofs"].includes(mount.type)) return undefined;
  const source = /(?:^|[;,])path=([^;,]+)/.exec(mount.options)?.[1] ?? mount.source;
  const folder = source.replace(/^UNC\\/, "\\\\").replaceAll("/", "\\");
  if (/^[a-z]:$/i.test(folder)) return `${folder}\\`;
  return /^([a-z]:\\|\\\\)/i.test(folder) ? folder : undefined;
}

/** Whether Windows' rules for names hold at `path`. A distro's own files are Linux files from either side. */
export function isOnWindowsVolume(path: string, machine: Machine): boolean {
  if (machine.os === "windows") return !/^\\\\wsl\.localhost\\/i.test(path);
  const mount = machine.wslDistro === undefined ? undefined : mountOf(path, machine);
  return mount !== undefined && windowsSourceOf(mount) !== undefined;
}

/** Whether `path` is `folder` or lies below it, compared by segment. */
export function isInside(folder: string, path: string, machine: Machine): boolean {
  const { sep } = pathsOf(machine);
  if (startsWithFolder(path, folder, sep)) return true;
  if (machine.os !== "windows" && machine.wslDistro === undefined) return false;
  return startsWithFolder(foldCase(path), foldCase(folder), sep) && isOnWindowsVolume(folder, machine);
}

/** The part of `path` below `folder`, which must hold it. Empty for the folder itself. */
export function below(folder: string, path: string, machine: Machine): string {
  return path.slice(folder.endsWith(pathsOf(machine).sep) ? folder.length : folder.length + 1);
}

/** Upper case as NTFS applies it: one unit for one, so that ß does not become SS. */
export function foldCase(text: string): string {
  return text.replace(/[a-z]+|[^ -~]/g, (run) => run.toUpperCase().length === run.length ? run.toUpperCase() : run);
}

function startsWithFolder(path: string, folder: string, sep: string): boolean {
  return path.startsWith(folder) &&
    (path.length === folder.length || path[folder.length] === sep || folder.endsWith(sep));
}
