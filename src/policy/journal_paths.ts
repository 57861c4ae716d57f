import { ToolError } from "../base/errors.ts";
import { type AllowedPath, grant } from "../disk/allowed_path.ts";
import * as probe from "../disk/probe.ts";
import type { StoreLocation } from "../threads/core_messages.ts";
import { foldCase, isInside, pathsOf } from "./paths.ts";
import type { Policy } from "./policy.ts";
import { normalWindowsPath } from "./spelling.ts";

/** The journal's own access: to the store, and to the paths of steps that the policy passed when they were planned. */
export class JournalPaths {
  constructor(private readonly policy: Policy, private readonly store: StoreLocation) {}

  inStore(...names: string[]): AllowedPath {
    const real = pathsOf(this.policy.machine).join(this.store.path, ...names);
    if (!isInside(this.store.path, real, this.policy.machine)) throw moved(real);
    return grant({ real, given: real, shown: real });
  }

  isWritable(real: string): boolean {
    const access = this.policy.rootOf(real)?.access;
    return access === "write" || access === "ask";
  }

  /**
   * Checks again, just before use, that a step's path is ours and that no link has appeared above it.
   * @param isFolderChecked The caller has just looked for links in the path of the folder that holds it. That takes
   * time for each level, so a chain of folders must not do it for each of them.
   */
  ofStep(real: string, isFolderChecked = false): AllowedPath {
    const { machine } = this.policy;
    const root = this.policy.rootOf(real);
    if (!root && !isInside(this.store.path, real, machine)) throw moved(real);
    if (real !== root?.real && !isFolderChecked) {
      const folder = pathsOf(machine).dirname(real);
      const found = probe.realPath(folder) ?? folder;
      if (found !== folder && !this.#isRespelling(found, folder)) throw moved(this.policy.show(real));
    }
    return grant({ real, given: real, shown: this.policy.show(real) });
  }

  /** Outside Linux, realpath gives the disk's own spelling of a path, which may differ without any link. */
  #isRespelling(found: string, folder: string): boolean {
    if (this.policy.machine.os === "linux") return false;
    const [a, b] = [found, folder].map((path) => normalWindowsPath(path, "C:\\").normalize());
    return this.policy.volumes.ignoresCase(folder) === false ? a === b : foldCase(a) === foldCase(b);
  }
}

function moved(path: string): ToolError {
  return new ToolError("CONFLICT", `${path} no longer leads where it did.`, "List its folder again, then retry.");
}
