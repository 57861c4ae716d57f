import { messageOf, StartError } from "../base/errors.ts";
import type { Machine, Root } from "../base/machine.ts";
import { prepareStore } from "../broker/files/store_folder.ts";
import { isShutOut } from "../disk/root_state.ts";
import type { HostService, StoreLocation } from "../threads/core_messages.ts";
import { type Abilities, findAbilities, revokeSparePermissions } from "./abilities.ts";
import { restrictThread } from "./landlock.ts";
import { mountObstacle, needsEveryPermission } from "./obstacles.ts";
import { landlockObstacle, planLaunch, type UnfencedSetup } from "./plan_launch.ts";
import { type Broker, runInWorker, type RunningCore, runOnMainThread, startBroker } from "./running_core.ts";

/** The process once its fences are up. Making one cannot be undone, so there is one per process. */
export class Sandbox {
  readonly #abilities: Abilities;
  readonly #broker?: Broker;
  /** The roots and the store that the main thread's Landlock rules were made for, if it has any. */
  readonly #confinedTo?: string;

  /**
   * The order matters: the broker starts before Landlock confines this thread, and each core afterwards.
   * @throws StartError if Landlock is required and cannot be had.
   */
  constructor(first: UnfencedSetup) {
    const { settings } = first;
    const abilities = this.#abilities = findAbilities(first);
    const failIfRequired = (obstacle: string | undefined): void => {
      if (!obstacle || settings.landlock !== "require") return;
      this.close();
      throw new StartError(`--landlock=require cannot be met: ${obstacle}. Use --landlock=auto to run without it.`);
    };
    failIfRequired(landlockObstacle(first, abilities));

    if (abilities.workers) this.#broker = startBroker(abilities);
    const { landlock } = planLaunch(first, abilities);
    try {
      if (landlock) {
        restrictThread(landlock);
        this.#confinedTo = placesOf(first);
      }
    } catch (error) {
      abilities.noLandlock = messageOf(error);
      failIfRequired(abilities.noLandlock);
    }
    if (!settings.embedded) revokeSparePermissions(abilities);
  }

  /** Starts a core inside fences made for its roots. */
  startCore(setup: UnfencedSetup, host: HostService): RunningCore | Promise<RunningCore> {
    const roots = setup.roots.map((root) => ({ ...root, problem: this.#problemOf(root, setup) }));
    const launch = planLaunch({ ...setup, roots }, this.#abilities);
    if (!this.#broker) return runOnMainThread(launch, host);
    const rulesNeeded = launch.landlock && placesOf(setup);
    const isRemounted = launch.landlock && setup.roots.some((root) => !root.problem && isShutOut(root));
    const parent = rulesNeeded === this.#confinedTo && !isRemounted ? "main" : "broker";
    return runInWorker(launch, host, this.#broker.control, parent);
  }

  async prepareStore(path: string): Promise<StoreLocation> {
    return this.#broker ? await this.#broker.control.prepareStore(path) : prepareStore(path);
  }

  close(): void {
    this.#broker?.worker.terminate();
  }

  #problemOf(root: Root, { settings, machine }: UnfencedSetup): string | undefined {
    if (!this.#abilities.unscopedFor && needsFullAccess(root, machine)) {
      return "can be used only if it is named when the server starts, under Deno's -A flag";
    }
    if (root.problem || settings.landlock !== "require") return root.problem;
    const obstacle = mountObstacle(root.real, machine);
    return obstacle && `cannot have the Landlock fence that is required: ${obstacle}`;
  }
}

/** A key for the roots and the store. It includes their folders' ids, so it changes when a folder is replaced. */
function placesOf({ roots, store }: UnfencedSetup): string {
  return JSON.stringify([roots, store]);
}

function needsFullAccess({ given, real }: Root, machine: Machine): boolean {
  return needsEveryPermission(given, machine) || needsEveryPermission(real, machine);
}
