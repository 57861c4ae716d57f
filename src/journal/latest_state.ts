import type { AllowedPath } from "../disk/allowed_path.ts";
import { isInside } from "../policy/paths.ts";
import { sha256 } from "../text/hash.ts";
import { overlap } from "./scope.ts";
import type { PlanView } from "./plan_view.ts";
import { changedPaths } from "./steps.ts";
import type { Store } from "./store.ts";

/** Whether `disk` has a path as the newest change to it left it. If not, it was changed outside. */
export async function isAsHistoryLeftIt(store: Store, disk: PlanView, path: AllowedPath): Promise<boolean> {
  const { machine } = disk.policy;
  const isFile = disk.kind(path) === "file";
  // Where the entry was at the time of the step in hand. It goes back along each move.
  let place = path.real;
  for (const { id, scope } of store.changes.newestFirst(disk.policy.roots.map((root) => root.real))) {
    if (!overlap(scope, place, machine)) continue;
    for (const step of store.changes.steps(id).reverse()) {
      if (!changedPaths(step).some((changed) => isInside(changed, place, machine))) continue;
      if ("to" in step && isInside(step.to, place, machine)) {
        place = step.path + place.slice(step.to.length);
        continue;
      }
      switch (step.op) {
        case "chmod":
          continue;
        case "write":
          return isFile && await disk.hash(path) === step.after.hash;
        case "append":
          return isFile && disk.size(path) === step.length + step.tail.size &&
            sha256(disk.readPart(path, step.length, Infinity)) === step.tail.hash;
        case "truncate":
          return isFile && disk.size(path) === step.length;
        case "mkdir":
          return disk.kind(path) === (step.path === place ? "dir" : undefined);
        case "symlink":
          return disk.linkTarget(path) === step.target;
        case "copy":
          // History knows a copied folder only as a whole, so it cannot fault one entry of it.
          return disk.kind(path) !== undefined && (step.path !== place || await disk.digest(path) === step.digest);
        case "untrash":
          return disk.kind(path) !== undefined;
        default:
          return disk.kind(path) === undefined;
      }
    }
  }
  return place !== path.real && disk.kind(path) !== undefined;
}
