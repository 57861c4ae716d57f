import type { Machine, Root } from "../../base/machine.ts";
import { isInside } from "../../policy/paths.ts";

/** One line of the report. "off" is a limit that the server works with; "broken" needs fixing. */
export interface Check {
  name: string;
  state: "ok" | "off" | "broken";
  detail: string;
}

export function isInRoots(path: string, { roots, machine }: { roots: Root[]; machine: Machine }): boolean {
  return roots.some(({ given, real }) => isInside(real, path, machine) || isInside(given, path, machine));
}
