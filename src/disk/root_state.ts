// Whether a root is still what it was when the core started.
import type { Root } from "../base/machine.ts";
import { isRefusal, unlessAbsent } from "./failure.ts";

export function isOnItsDisk({ real, device }: Root): boolean {
  return device === undefined || unlessAbsent(() => Deno.statSync(real).dev) === device;
}

/** Whether the system refuses to open the root. Landlock does once the root's disk has been mounted again. */
export function isShutOut({ real }: Root): boolean {
  try {
    Deno.openSync(real).close();
    return false;
  } catch (error) {
    return isRefusal(error);
  }
}
