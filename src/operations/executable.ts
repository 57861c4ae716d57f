import type { AllowedPath } from "../disk/allowed_path.ts";
import type { Plan } from "../journal/plan/plan.ts";

/** The mode of a new executable file. */
export const EXECUTABLE = 0o755;

/** Lets all who may read a file run it. Windows has no such permission. */
export function makeExecutable(plan: Plan, file: AllowedPath): void {
  if (plan.policy.machine.os === "windows") return;
  const mode = plan.mode(file) ?? EXECUTABLE;
  const wanted = mode | (mode & 0o444) >> 2;
  if (wanted !== plan.mode(file)) plan.chmod(file, wanted);
}
