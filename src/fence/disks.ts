import { dirname } from "node:path";
import type { Root } from "../base/machine.ts";
import { isGranted } from "../base/permissions.ts";
import { isInside, mountOf } from "../policy/paths.ts";
import { currentMachine } from "./machine.ts";

/** Remembers each root's disk, so that the folder left under a mount point is not taken for the root. */
export class RootDisks {
  readonly #known = new Map<string, { mountPoint: string; device: number }>();

  /** Gives a root that exists its `device`, and a `problem` if its disk is no longer mounted. */
  check(real: string): Pick<Root, "device" | "problem"> {
    const machine = currentMachine();
    const device = Deno.statSync(real).dev;
    const mountPoint = mountOf(real, machine)?.point ?? topOfDevice(real, device);
    const known = this.#known.get(real);
    if (known && !isInside(known.mountPoint, mountPoint, machine)) {
      return { device: known.device, problem: `is on a disk that is no longer mounted at ${known.mountPoint}` };
    }
    this.#known.set(real, { mountPoint, device });
    return { device };
  }
}

/** The highest folder on the same device, for where there is no mount table. */
function topOfDevice(folder: string, device: number): string {
  const parent = dirname(folder);
  if (parent === folder || !isGranted({ name: "read", path: parent })) return folder;
  try {
    return Deno.statSync(parent).dev === device ? topOfDevice(parent, device) : folder;
  } catch {
    return folder;
  }
}
