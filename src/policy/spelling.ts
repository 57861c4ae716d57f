// Turns every accepted spelling of a path into this machine's own. Nothing here touches the disk.
import { posix, win32 } from "node:path";
import { ToolError } from "../base/errors.ts";
import type { Machine, Root } from "../base/machine.ts";
import { below, isInside, mountOf, windowsSourceOf, WSL_SHARE } from "./paths.ts";

export interface SpellingContext {
  machine: Machine;
  /** What a relative path is relative to. */
  base: string;
  aliases?: Readonly<Record<string, string>>;
  roots?: readonly Root[];
}

const WINDOWS: Machine = { os: "windows", mounts: [] };
const WINDOWS_ABSOLUTE = /^([a-z]:([\\/]|$)|\\\\)/i;

/** An absolute path with no `.`, `..` or trailing separator. Links are left as they are. */
export function toAbsolute(input: string, context: SpellingContext): string {
  if (input === "" || input.includes("\0") || !input.isWellFormed()) {
    const problem = input === "" ? "is empty" : "holds a NUL or half a character";
    throw new ToolError("VALIDATION", `The path ${problem}.`, "Copy a path from a listing; '.' is the workspace.");
  }
  const path = /^file:\//i.test(input) ? fromFileUrl(input) : expandFirstSegment(input, context);
  if (context.machine.os === "windows") return onWindows(path, context);
  return WINDOWS_ABSOLUTE.test(path) ? fromWindows(path, context) : posix.resolve(context.base, path);
}

/** Whether a path ends in a separator. */
export function namesFolder(input: string, machine: Machine): boolean {
  return (machine.os === "windows" || WINDOWS_ABSOLUTE.test(input) ? /[\\/]$/ : /\/$/).test(input);
}

/** On POSIX, a path that holds backslashes, with slashes in their place. Undefined for any other path. */
export function withSlashes(input: string, machine: Machine): string | undefined {
  if (machine.os === "windows" || !input.includes("\\") || WINDOWS_ABSOLUTE.test(input)) return undefined;
  return input.replaceAll("\\", "/");
}

function fromFileUrl(input: string): string {
  try {
    const url = new URL(input.replace(/[?#]/g, encodeURIComponent));
    const path = decodeURIComponent(url.pathname);
    if (path.includes("\0")) throw new URIError();
    return url.host ? `\\\\${decodeURIComponent(url.host)}${path}` : path.replace(/^\/(?=[a-z]:(\/|$))/i, "");
  } catch {
    throw new ToolError("VALIDATION", `${input} is not a valid file URL.`, "Send a plain path.");
  }
}

function expandFirstSegment(input: string, { machine, aliases = {}, base }: SpellingContext): string {
  const [first] = input.split(machine.os === "windows" ? /[\\/]/ : "/", 1);
  const rest = input.slice(first.length);
  if (Object.hasOwn(aliases, first)) return toAbsolute(aliases[first], { machine, base }) + rest;
  if (first !== "~") return input;
  if (machine.home) return machine.home + rest;
  throw new ToolError("VALIDATION", "The home folder is not known here, so ~ means nothing.", "Send an absolute path.");
}

function onWindows(path: string, { base, roots = [] }: SpellingContext): string {
  if (!/^\/(?![\\/])/.test(path)) return normalWindowsPath(path, base);
  const linuxPath = posix.resolve(path);
  const drive = /^\/mnt\/([a-z])(\/.*)?$/i.exec(linuxPath);
  if (drive) return normalWindowsPath(`${drive[1]}:${drive[2] ?? "/"}`, base);
  const fitting = new Set(roots.flatMap((root) => {
    const distro = WSL_SHARE.exec(root.real)?.[1];
    const candidate = distro && normalWindowsPath(`\\\\wsl.localhost\\${distro}${linuxPath}`, base);
    return candidate && isInside(root.real, candidate, WINDOWS) ? [candidate] : [];
  }));
  if (fitting.size <= 1) return [...fitting][0] ?? normalWindowsPath(path, base);
  throw new ToolError("VALIDATION", `${path} fits more than one WSL root.`, `Send one of: ${[...fitting].join(", ")}`);
}

/** One spelling for each Windows path: backslashes, a capital drive letter, no `\\?\`, and `\\wsl.localhost`. */
export function normalWindowsPath(input: string, base: string): string {
  const path = input.replaceAll("/", "\\")
    .replace(/^\\\\[?.]\\UNC\\/i, "\\\\")
    .replace(/^\\\\[?.]\\(?=[a-z]:\\)/i, "")
    .replace(/^\\\\wsl(\$|\.localhost)\\/i, "\\\\wsl.localhost\\")
    .replace(/^[a-z]:$/i, "$&\\");
  if (/^\\(\\[?.]|\?\?)\\/.test(path)) {
    throw new ToolError("NOT_ALLOWED", `${input} is a device path.`, "Send a path with a drive letter or a share.");
  }
  if (/^\\\\(?![^\\]+\\+[^\\])/.test(path)) {
    throw new ToolError("NOT_ALLOWED", `${input} names no share.`, "Send a path such as \\\\server\\share\\folder");
  }
  if (/^[a-z]:[^\\]/i.test(path)) {
    const meant = `${path.slice(0, 2)}\\${path.slice(2)}`;
    throw new ToolError(
      "NOT_ALLOWED",
      `${input} depends on a drive's current folder.`,
      `Send a full path, such as ${meant}`,
    );
  }
  return win32.resolve(base, path).replace(/^[a-z]:/, (drive) => drive.toUpperCase());
}

/** A Windows path as WSL sees it. */
function fromWindows(input: string, { machine, roots = [] }: SpellingContext): string {
  if (machine.wslDistro === undefined) {
    throw new ToolError(
      "NOT_ALLOWED",
      `${input} is a Windows path, and this server does not run on Windows or in WSL.`,
      "Call list_allowed_directories and use its paths.",
    );
  }
  const path = normalWindowsPath(input, "C:\\");
  const share = WSL_SHARE.exec(path);
  if (share?.[1].toLowerCase() === machine.wslDistro.toLowerCase()) {
    return posix.resolve("/", share[2].replaceAll("\\", "/"));
  }
  const places = machine.mounts.flatMap((mount) => {
    const source = windowsSourceOf(mount);
    if (!source || !isInside(source, path, WINDOWS) || mountOf(mount.point, machine) !== mount) return [];
    return [posix.resolve(mount.point, below(source, path, WINDOWS).replaceAll("\\", "/"))];
  });
  // A drive can be mounted more than once.
  const place = places.find((place) => roots.some((root) => isInside(root.real, place, machine))) ?? places[0];
  if (place !== undefined) return place;
  throw new ToolError(
    "NOT_ALLOWED",
    `${input} is not mounted in this WSL distro.`,
    "Call list_allowed_directories and use its paths.",
  );
}
