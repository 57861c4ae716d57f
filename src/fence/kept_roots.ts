// Which calls the old core may still take while a core for new roots is starting.
import type { Machine, Root } from "../base/machine.ts";
import { isInside } from "../policy/paths.ts";
import { toAbsolute } from "../policy/spelling.ts";
import type { CallRequest } from "../threads/core_messages.ts";
import { isNetworkPath } from "./obstacles.ts";
import { expectedPlace, isSame } from "./roots.ts";

const PATH_ARGUMENT = /^(paths?|source|destination|\w+_path|path_[ab])$/;
/** These reach paths that their path arguments do not name. */
const OPEN_ENDED_TOOLS = ["analyze_operation", "apply_patch", "backup", "bash", "batch_operations", "wsl"];

/** The new roots, with a `problem` on each one that is new or different, or that overlaps one that is. */
export function keptRoots(before: Root[], after: Root[], machine: Machine): Root[] {
  const missingFrom = (roots: Root[]) => (root: Root): boolean => !roots.some((other) => isSame(root, other));
  const changed = [...before.filter(missingFrom(after)), ...after.filter(missingFrom(before))];
  const overlap = (a: Root, b: Root): boolean => isInside(a.real, b.real, machine) || isInside(b.real, a.real, machine);
  return after.map((root) =>
    changed.some((other) => overlap(root, other)) ? { ...root, problem: "is changing" } : root
  );
}

/** Whether the call names at least one path, and each lies in a usable root. It only routes: the core still checks. */
export function staysInside({ tool, args }: CallRequest, roots: Root[], machine: Machine): boolean {
  if (OPEN_ENDED_TOOLS.includes(tool)) return false;
  const paths = Object.entries(args).flatMap(([name, value]) => PATH_ARGUMENT.test(name) ? value : []);
  const isKept = (path: unknown): boolean => {
    if (typeof path !== "string") return false;
    const absolute = toAbsolute(path, { machine, base: roots[0].real });
    if (isNetworkPath(absolute, machine)) return false;
    const real = expectedPlace(absolute);
    return roots.some((root) => !root.problem && isInside(root.real, real, machine));
  };
  try {
    return paths.length > 0 && paths.every(isKept);
  } catch {
    // The new core says what is wrong with the path.
    return false;
  }
}
