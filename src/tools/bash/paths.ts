// The shell knows only POSIX paths. On Windows it sees C:\x as /C:/x, and \\host\share as /UNC/host/share.
import { posix } from "node:path";
import type { Machine } from "../../base/machine.ts";
import { pathsOf } from "../../policy/paths.ts";

/** The shell looks here for every command before it uses its own. */
export const COMMAND_FOLDERS = ["/bin", "/usr/bin"];

export class ShellPaths {
  readonly #onWindows: boolean;

  constructor(machine: Machine) {
    this.#onWindows = pathsOf(machine).sep === "\\";
  }

  fromHost(path: string): string {
    return this.#onWindows ? posix.resolve("/", path.replace(/^\\\\/, "UNC/").replaceAll("\\", "/")) : path;
  }

  toHost(path: string): string {
    return this.#onWindows ? path.replace(/^\/UNC\//, "//").replace(/^\/([a-z]:)(\/|$)/i, "$1/") : path;
  }

  resolve(base: string, path: string): string {
    return this.#onWindows && /^([a-z]:[\\/]|\\\\)/i.test(path) ? this.fromHost(path) : posix.resolve("/", base, path);
  }
}
