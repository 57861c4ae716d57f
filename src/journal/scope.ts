// A scope is the deepest path that holds a set of paths. It is empty if there is none, as across drives.
import type { Machine } from "../base/machine.ts";
import { isInside, pathsOf } from "../policy/paths.ts";
import { changedPaths, type Step } from "./steps/steps.ts";

export function scopeOf([first = "", ...others]: readonly string[], machine: Machine): string {
  let scope = first;
  for (const path of others) {
    while (scope !== "" && !isInside(scope, path, machine)) {
      const above = pathsOf(machine).dirname(scope);
      scope = above === scope ? "" : above;
    }
  }
  return scope;
}

/** Whether one of two paths holds the other. An empty scope holds everything. */
export function overlap(a: string, b: string, machine: Machine): boolean {
  return a === "" || b === "" || isInside(a, b, machine) || isInside(b, a, machine);
}

/** Whether a step changes `file`, something in it, or a folder that holds it. */
export function affects(step: Step, file: string, machine: Machine): boolean {
  // Making or removing the folder above a file is no change to the file.
  if (["mkdir", "rmdir", "chmod"].includes(step.op)) return isInside(file, step.path, machine);
  return changedPaths(step).some((path) => overlap(path, file, machine));
}
