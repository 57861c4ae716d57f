import { removeTree, syncFolder } from "../disk/changing/folders.ts";
import { toToolError } from "../disk/failure.ts";
import { messageOf, ToolError } from "../errors.ts";
import { Job } from "../job.ts";
import { pathsOf } from "../policy/paths.ts";
import { applyStep, checkStep } from "./apply_step.ts";
import type { Unfinished } from "./changes.ts";
import { layOut, type PlacedStep } from "./layout.ts";
import { type RevertContext, revertStep } from "./revert_step.ts";
import { ROLLED_BACK, StageMarker } from "./stage_marker.ts";
import { checkedPaths, type StepContext, type StepPaths } from "./step_context.ts";
import { changedPaths, type Content, type Step } from "./steps.ts";
import type { Store } from "./store.ts";

/** Steps that leave every folder's entries as they are. */
const IN_PLACE: readonly Step["op"][] = ["append", "truncate", "chmod"];

type FileState = "as before" | "changed" | "unknown";

/** Takes one recorded intent to its end: all of it applied, or all of it rolled back. Use it under the lock. */
export class Transaction {
  readonly #placed: PlacedStep[];
  readonly #marker: StageMarker;
  readonly #unsyncedFolders = new Set<string>();

  constructor(
    private readonly store: Store,
    private readonly context: StepContext,
    private readonly intent: Omit<Unfinished, "phase"> & { steps: Step[]; server: string },
  ) {
    const { paths, policy } = context;
    this.#placed = layOut(intent.steps, intent.token, paths.inStore("trash").real, policy.machine);
    this.#marker = new StageMarker(paths, intent.token);
  }

  async apply(): Promise<void> {
    let begun = 0;
    let done = 0;
    let hasLeftovers = false;
    try {
      for (const placed of this.#placed) {
        await this.context.job.breathe();
        this.context.job.report({ progress: done, total: this.#placed.length, message: "writing" });
        await this.#enterStage(placed.stage);
        const paths = checkedPaths(placed, this.context);
        await checkStep(placed.step, paths, this.context);
        begun++;
        this.#noteFolders(placed.step, paths);
        if (await applyStep(placed.step, paths, this.context)) hasLeftovers = true;
        done++;
      }
      this.#syncFolders();
      this.store.changes.finish(
        this.intent.change,
        { hasLeftovers },
        () => this.store.trash.reconcile(this.intent.steps),
      );
    } catch (cause) {
      await this.#rollBack(begun, { halfDone: done < begun ? done : undefined, cause });
      throw cause;
    }
    // The change stands. What cannot be tidied now is tried again at the next lock.
    await (hasLeftovers ? this.#clean() : this.#marker.remove()).catch(() => {});
  }

  /** Finishes what a dead process, or a failed rollback, left. */
  async recover(phase: Unfinished["phase"]): Promise<void> {
    this.#marker.load();
    if (phase === "cleaning") return await this.#clean();
    await this.#rollBack(this.#placed.findLastIndex(({ stage }) => stage <= this.#marker.stage) + 1, {});
  }

  /**
   * Reverts the first `count` steps. One that is stuck does not hold up the rest of its stage, which do not depend on
   * it. `halfDone` is the step that failed just now.
   */
  async #rollBack(count: number, { halfDone, cause }: { halfDone?: number; cause?: unknown }): Promise<void> {
    const salvage = (step: Step, found: Uint8Array): Promise<void> => this.#salvage(step, found);
    const context = { ...this.context, job: new Job(), salvage };
    const stuck = new Map<number, unknown>();
    let index = count - 1;
    try {
      for (; index >= 0; index--) {
        const placed = this.#placed[index];
        if (stuck.size > 0 && placed.stage !== this.#marker.stage) break;
        await this.#enterStage(placed.stage);
        await this.#revert(placed, { ...context, justFailed: index === halfDone })
          .catch((error) => stuck.set(index, error));
        await context.job.breathe();
      }
      if (stuck.size > 0) throw [...stuck.values()][0];
      this.#syncFolders();
    } catch (error) {
      const stateOf = (step: number): FileState =>
        step <= index ? "changed" : stuck.has(step) ? "unknown" : "as before";
      throw this.#rollbackFailed(stateOf, error, cause);
    }
    try {
      await this.store.changes.forget([this.intent.change], () => this.store.trash.reconcile(this.intent.steps));
      await this.#marker.remove();
    } catch {
      // The files are whole, so the caller hears only why the change failed. The record must not be replayed later.
      await this.#marker.moveTo(ROLLED_BACK).catch(() => {});
    }
  }

  async #revert(placed: PlacedStep, context: RevertContext): Promise<void> {
    const paths = checkedPaths(placed, context);
    this.#noteFolders(placed.step, paths);
    await revertStep(placed.step, paths, context);
  }

  async #salvage(step: Step, found: Uint8Array): Promise<void> {
    const foundHash = "tail" in step ? step.tail.hash : "before" in step && (step.before as Content).hash;
    await this.store.changes.record(
      { server: this.intent.server, operation: "recovery", kind: "recovery", target: null, steps: [step] },
      (content) => content.hash === foundHash ? found : this.context.bytesOf(content),
    );
  }

  #rollbackFailed(stateOf: (step: number) => FileState, error: unknown, cause: unknown): ToolError {
    const states = new Map<string, FileState>();
    this.intent.steps.forEach((step, index) => {
      for (const path of changedPaths(step)) {
        if (!states.has(path) || stateOf(index) === "unknown") states.set(path, stateOf(index));
      }
    });
    const why = cause === undefined ? "was interrupted" : `failed (${toToolError(cause).message})`;
    return new ToolError(
      "ROLLBACK_FAILED",
      `The change ${why}, and so did taking it back (${messageOf(error)}).`,
      "The old contents are in the store. Mend the cause; the next change or restart finishes the rollback.",
      { files: Array.from(states, ([path, state]) => ({ path: this.context.policy.show(path), state })) },
    );
  }

  async #clean(): Promise<void> {
    const { paths, policy } = this.context;
    for (const parked of this.#placed.flatMap((placed) => placed.parked ?? [])) {
      await removeTree(paths.ofStep(parked));
      this.#unsyncedFolders.add(pathsOf(policy.machine).dirname(parked));
    }
    // Or a power cut could bring back leftovers that no record names.
    this.#syncFolders();
    await this.#marker.remove();
    this.store.changes.finish(this.intent.change, { hasLeftovers: false });
  }

  /** The marker may vouch only for what is durable. */
  async #enterStage(stage: number): Promise<void> {
    if (stage === this.#marker.stage) return;
    this.#syncFolders();
    await this.#marker.moveTo(stage);
  }

  #noteFolders(step: Step, paths: StepPaths): void {
    if (IN_PLACE.includes(step.op)) return;
    const { dirname } = pathsOf(this.context.policy.machine);
    for (const path of Object.values(paths)) if (path) this.#unsyncedFolders.add(dirname(path.real));
  }

  #syncFolders(): void {
    for (const folder of this.#unsyncedFolders) syncFolder(this.context.paths.ofStep(folder));
    this.#unsyncedFolders.clear();
  }
}
