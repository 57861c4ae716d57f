// Comparing absolute, normal paths, for any platform.
import { posix, win32 } from "node:path";
import type { Machine, Mount, Volume } from "../base/machine.ts";

/** A distro's files as Windows spells them. The groups are the distro and the path in it. */
export const WSL_SHARE = /^\\\\wsl(?:\.localhost|\$)\\([^\\]+)(.*)$/is;
/** Stands in `Machine.wslDistro` when the environment does not give the name. */
export const UNNAMED_DISTRO = "(unnamed)";

export function pathsOf(machine: Machine): typeof posix {
  return machine.os === "windows" ? win32 : posix;
}

/** `path`, then each folder above it. */
export function withAncestors(path: string, machine: Machine): string[] {
  const { dirname } = pathsOf(machine);
  const paths = [path];
  for (let folder = dirname(path); folder !== paths.at(-1); folder = dirname(folder)) paths.push(folder);
  return paths;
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
  const source = /(?:^|[;,])path=([^;,]+)/.exec(mount.options)?.[1] ?? virtiofsDrive(mount) ?? mount.source;
  const folder = source.replaceAll("/", "\\").replace(/^UNC\\/, "\\\\");
  if (!/^([a-z]:(\\|$)|\\\\)/i.test(folder)) return undefined;
  return win32.join(folder.replace(/^[a-z]:/i, (drive) => `${drive.toUpperCase()}\\`), subfolderOf(mount));
}

/** The source of a virtiofs mount is a tag. Where that holds no drive letter, WSL's name for the mount point does. */
function virtiofsDrive(mount: Mount): string | undefined {
  const { type, source, point } = mount;
  if (type !== "virtiofs" || /[:\\]/.test(source)) return undefined;
  const letter = /^drvfsa?([A-Z])\d*$/.exec(source)?.[1] ??
    (subfolderOf(mount) ? undefined : /\/([a-z])$/.exec(point)?.[1]);
  return letter && `${letter}:`;
}

/** Newer WSL serves every drive from one virtiofs device, each as a folder named by a GUID. */
function subfolderOf({ type, subfolder = "" }: Mount): string {
  return type === "virtiofs" ? subfolder.replace(/^\/\{?[0-9a-f-]{32,36}\}?(?=\/|$)/i, "") : subfolder;
}

/** The innermost volume that holds `path`. */
export function volumeOf(path: string, machine: Machine): Volume | undefined {
  return machine.volumes?.findLast(({ top }) => startsWithFolder(path, top, pathsOf(machine).sep));
}

/** Whether Windows keeps the files at `path`. A distro's own files are Linux files from either side. */
export function isOnWindowsVolume(path: string, machine: Machine): boolean {
  if (machine.os === "windows") return !WSL_SHARE.test(path);
  const mount = machine.wslDistro === undefined ? undefined : mountOf(path, machine);
  return mount !== undefined && (mount.type === "virtiofs" || windowsSourceOf(mount) !== undefined);
}

/** Whether Windows reads the names at `path`. It drops a trailing dot even on its way into a distro. */
export function hasWindowsNames(path: string, machine: Machine): boolean {
  return machine.os === "windows" || isOnWindowsVolume(path, machine);
}

/** Whether `path` is `folder` or lies below it, compared by segment. */
export function isInside(folder: string, path: string, machine: Machine): boolean {
  const { sep } = pathsOf(machine);
  if (startsWithFolder(path, folder, sep)) return true;
  if (machine.os !== "windows" && machine.wslDistro === undefined && !machine.volumes?.some(isCaseless)) return false;
  if (!startsWithFolder(foldCase(path), foldCase(folder), sep)) return false;
  // Each name that differs in case must lie in a folder that is known to ignore it.
  const pathNames = path.split(sep);
  return folder.split(sep).every((name, depth, names) => {
    if (name === "" || name === pathNames[depth]) return true;
    const parent = names.slice(0, depth).join(sep) || sep;
    return isOnWindowsVolume(parent, machine) || isCaseless(volumeOf(parent, machine));
  });
}

function isCaseless(volume: Volume | undefined): boolean {
  return volume?.ignoresCase === true;
}

/** The part of `path` below `folder`, which must hold it. Empty for the folder itself. */
export function below(folder: string, path: string, machine: Machine): string {
  return path.slice(folder.endsWith(pathsOf(machine).sep) ? folder.length : folder.length + 1);
}

/** Upper case as NTFS applies it: one unit for one, so that ß does not become SS. */
export function foldCase(text: string): string {
  return text.replace(/[a-z]+|[^ -~]/g, (run) => run.toUpperCase().length === run.length ? run.toUpperCase() : run);
}

/**
 * Folds the letters outside ASCII as widely as any disk does, for a comparison that ignores case. To APFS and to ext4's
 * casefold, ß is ss and ſ is s, and some disks skip invisible characters.
 */
export function foldWidely(text: string): string {
  if (/^[ -~]*$/.test(text)) return text;
  const visible = text.replace(/\p{Default_Ignorable_Code_Point}/gu, "").normalize();
  return visible.replace(/[^ -~]/gu, (letter) => letter.toLowerCase().toUpperCase()).normalize();
}

function startsWithFolder(path: string, folder: string, sep: string): boolean {
  return path.startsWith(folder) &&
    (path.length === folder.length || path[folder.length] === sep || folder.endsWith(sep));
}
