import type { AllowedPath } from "../../disk/allowed_path.ts";
import { removeTree, syncFolder } from "../../disk/changing/folders.ts";
import { pathsOf } from "../../policy/paths.ts";
import type { Unfinished } from "../store/changes.ts";
import type { Store } from "../store/store.ts";
import type { End, StepPaths } from "./kinds/kind.ts";
import { layOut, type PlacedStep } from "./layout.ts";
import { Markers } from "./markers.ts";
import type { StepContext, StepRun } from "./step_context.ts";
import type { Step } from "./steps.ts";

/** Steps that leave every folder's entries as they are. */
const IN_PLACE: readonly Step["op"][] = ["append", "truncate", "chmod"];

export type IntentRecord = Pick<Unfinished, "change" | "token" | "time" | "format"> & { steps: Step[] };

/** A change that is recorded but not finished: the state that applying and unwinding share. Use it under the lock. */
export class Intent {
  readonly placed: PlacedStep[];
  readonly markers: Markers;
  readonly #unsyncedFolders = new Set<string>();
  /** What the step before made, if that was a folder. */
  #newFolder?: string;

  constructor(readonly store: Store, readonly context: StepContext, readonly record: IntentRecord) {
    const { paths, policy } = context;
    this.placed = layOut(record.steps, record.token, paths.inStore("trash").real, policy.machine);
    this.markers = new Markers(paths, record.token);
  }

  /** Checks a step's paths again, and notes their folders for the next sync. */
  pathsOf({ step, source, target, temp, parked }: PlacedStep): Partial<StepPaths<End>> {
    const continuesChain = step.op === "mkdir" && this.#folderOf(target!) === this.#newFolder;
    this.#newFolder = step.op === "mkdir" ? target : undefined;
    const check = (path?: string): AllowedPath | undefined => {
      if (path === undefined) return undefined;
      const checked = this.context.paths.ofStep(path, continuesChain);
      if (!IN_PLACE.includes(step.op)) this.#unsyncedFolders.add(this.#folderOf(path));
      return checked;
    };
    return { source: check(source), target: check(target), temp: check(temp), parked: check(parked) };
  }

  /** Syncs first, because the marker says that the earlier stages are on disk. */
  async enterStage(stage: number): Promise<void> {
    if (stage === this.markers.stage) return;
    this.syncFolders();
    await this.markers.moveTo(stage);
  }

  /** The context of the step at `index`. A marker covers a write in place, so recovery can tell a torn file. */
  runOf(index: number): StepRun {
    return {
      ...this.context,
      isKept: ({ hash }) => this.store.contents.has(hash),
      inPlace: async (write) => {
        this.markers.set("torn", index);
        await write();
        await this.markers.clear("torn", index);
      },
    };
  }

  /** Removes what a committed change has parked, and finishes it. */
  async clean(): Promise<void> {
    for (const parked of this.placed.flatMap((placed) => placed.parked ?? [])) {
      await removeTree(this.context.paths.ofStep(parked));
      this.#unsyncedFolders.add(this.#folderOf(parked));
    }
    // Otherwise a power cut could bring back leftovers that no record names.
    this.syncFolders();
    await this.markers.removeAll();
    const { database, changes } = this.store;
    await database.transaction(() => changes.finish(this.record.change, { hasLeftovers: false }));
  }

  syncFolders(): void {
    const checked = new Set<string>();
    for (const folder of [...this.#unsyncedFolders].reverse()) {
      syncFolder(this.context.paths.ofStep(folder, checked.has(folder)));
      checked.add(this.#folderOf(folder));
    }
    this.#unsyncedFolders.clear();
  }

  #folderOf(path: string): string {
    return pathsOf(this.context.policy.machine).dirname(path);
  }
}
