import type { AllowedPath } from "../disk/allowed_path.ts";
import type { StepOf } from "../journal/steps/steps.ts";
import type { Change } from "../journal/store/changes.ts";
import type { Arranger } from "./arrange.ts";
import type { Entry } from "./span.ts";

export const OWNER_WRITES = 0o200;

type Context = Pick<Arranger, "plan" | "isSelected" | "conflict"> & { pathOf(entry: Entry): AllowedPath | undefined };

/** Plans the reversal of permission bits. */
export class Modes {
  /** The mode that an entry had before it was made writable for this plan. */
  readonly #lockedModes = new Map<Entry, number>();

  constructor(private readonly context: Context) {}

  /** Gives back, for the length of the plan, the write permission that a change in the span took away. */
  unlock(entry: Entry): void {
    const path = entry.events.some(({ step }) => step.op === "chmod") ? this.context.pathOf(entry) : undefined;
    const mode = path && this.context.plan.kind(path) ? this.context.plan.mode(path) : undefined;
    if (mode === undefined || mode & OWNER_WRITES) return;
    this.#lockedModes.set(entry, mode);
    this.context.plan.chmod(path!, mode | OWNER_WRITES);
  }

  rewind(entry: Entry): void {
    const { plan } = this.context;
    const events = entry.events.filter(({ step }) => /^(chmod|unlink|rmdir)$/.test(step.op));
    const path = events.length > 0 ? this.context.pathOf(entry) : undefined;
    if (!path || !/^(file|dir)$/.test(plan.kind(path) ?? "")) return;
    let mode = this.#lockedModes.get(entry) ?? plan.mode(path);
    let later: Change | undefined;
    for (const event of events.reverse()) {
      const step = event.step as StepOf<"chmod" | "unlink" | "rmdir">;
      if (!this.context.isSelected(event)) later ??= event.change;
      else if (step.op !== "chmod") mode = step.mode;
      else {
        // Windows keeps only whether a file is read-only, so a mode does not read back as it was set.
        const isComparable = mode !== undefined && plan.policy.machine.os !== "windows";
        if (isComparable && mode !== step.after && mode !== step.before) this.context.conflict(path, "changed", later);
        mode = step.before;
      }
    }
    if (mode !== undefined) plan.chmod(path, mode);
  }
}
