import { removeTree, syncFolder } from "../../disk/changing/folders.ts";
import { pathsOf } from "../../policy/paths.ts";
import type { Unfinished } from "../store/changes.ts";
import type { Store } from "../store/store.ts";
import { layOut, type PlacedStep } from "./layout.ts";
import { Markers } from "./markers.ts";
import { checkedPaths, type StepContext, type StepPaths } from "./step_context.ts";
import type { Step } from "./steps.ts";

/** Steps that leave every folder's entries as they are. */
const IN_PLACE: readonly Step["op"][] = ["append", "truncate", "chmod"];

export type IntentRecord = Pick<Unfinished, "change" | "token" | "time" | "format"> & { steps: Step[] };

/** A recorded change that has not ended, with what applying it and rolling it back share. Use it under the lock. */
export class Intent {
  readonly placed: PlacedStep[];
  readonly markers: Markers;
  readonly #unsyncedFolders = new Set<string>();

  constructor(readonly store: Store, readonly context: StepContext, readonly record: IntentRecord) {
    const { paths, policy } = context;
    this.placed = layOut(record.steps, record.token, paths.inStore("trash").real, policy.machine);
    this.markers = new Markers(paths, record.token);
  }

  /** Checks a step's paths again, and notes their folders for the next sync. */
  pathsOf(placed: PlacedStep): StepPaths {
    const paths = checkedPaths(placed, this.context);
    if (IN_PLACE.includes(placed.step.op)) return paths;
    for (const path of Object.values(paths)) if (path) this.#noteFolderOf(path.real);
    return paths;
  }

  /** Syncs first, because a marker may vouch only for what is durable. */
  async enterStage(stage: number): Promise<void> {
    if (stage === this.markers.stage) return;
    this.syncFolders();
    await this.markers.moveTo(stage);
  }

  /** Runs a step's write in place under a marker, by which recovery tells a torn file from someone's edit. */
  async writeInPlace(index: number, write: () => Promise<void>): Promise<void> {
    this.markers.set("torn", index);
    await write();
    await this.markers.clear("torn", index);
  }

  /** Removes what a change that stands has parked, and ends it. */
  async clean(): Promise<void> {
    for (const parked of this.placed.flatMap((placed) => placed.parked ?? [])) {
      await removeTree(this.context.paths.ofStep(parked));
      this.#noteFolderOf(parked);
    }
    // Or a power cut could bring back leftovers that no record names.
    this.syncFolders();
    await this.markers.removeAll();
    const { database, changes } = this.store;
    await database.transaction(() => changes.finish(this.record.change, { hasLeftovers: false }));
  }

  syncFolders(): void {
    for (const folder of this.#unsyncedFolders) syncFolder(this.context.paths.ofStep(folder));
    this.#unsyncedFolders.clear();
  }

  #noteFolderOf(path: string): void {
    this.#unsyncedFolders.add(pathsOf(this.context.policy.machine).dirname(path));
  }
}
