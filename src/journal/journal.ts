import { ToolError } from "../errors.ts";
import { Job } from "../job.ts";
import type { BrokerService, CoreSetup } from "../messages.ts";
import { JournalPaths } from "../policy/journal_paths.ts";
import type { Policy } from "../policy/policy.ts";
import { Queue } from "../queue.ts";
import { overlap } from "./changes.ts";
import { History } from "./history.ts";
import { PlanView } from "./plan_view.ts";
import { Retention } from "./retention.ts";
import { Seen } from "./seen.ts";
import { StageMarker } from "./stage_marker.ts";
import { changedPaths, type Step } from "./steps.ts";
import { Store } from "./store.ts";
import { Transaction } from "./transaction.ts";

/** A server's way into the store: it opens it on first use, takes the lock, and recovers from crashes. */
export class Journal {
  readonly seen: Seen = new Seen();
  readonly paths: JournalPaths;
  readonly retention: Retention;
  #store?: Promise<Store>;
  readonly #queue = new Queue();
  #swept = false;

  constructor(readonly setup: CoreSetup, readonly policy: Policy, readonly broker: BrokerService) {
    this.paths = new JournalPaths(policy, setup.store);
    this.retention = new Retention(setup.settings);
  }

  /** The changes that this server may see. */
  async history(): Promise<History> {
    return new History(await this.#open(), this.policy, this.setup.serverId);
  }

  /** The disk as it is, read the way a plan reads it. */
  view(job: Job): PlanView {
    return new PlanView(this.policy, this.paths.inStore("trash"), job);
  }

  /** Runs `work` after this server's earlier changes, without touching the store. */
  inTurn<T>(work: () => Promise<T>): Promise<T> {
    return this.#queue.run(work);
  }

  /** Runs `work` while no other change runs in any server on the store, after finishing what a dead one left. */
  locked<T>(work: (store: Store) => Promise<T>): Promise<T> {
    return this.inTurn(async () => {
      if (this.#store && !Store.exists(this.setup, this.paths)) await this.#forgetStore();
      const store = await this.#open();
      using _lock = await store.lock();
      await this.#recover(store);
      return await work(store);
    });
  }

  /** Rolls back what a crash left in our roots. A store that does not open is reported by the first change. */
  async recoverAtStart(): Promise<void> {
    try {
      if (this.setup.settings.readonly || !Store.exists(this.setup, this.paths)) return;
      if ((await this.#open()).changes.unfinished().length > 0) await this.locked(() => Promise.resolve());
    } catch { /* Reads must still work. */ }
  }

  /** Refuses to build on an interrupted change that could not be rolled back from here. */
  requireSettled(store: Store, steps: readonly Step[]): void {
    const { machine } = this.policy;
    for (const { change, phase } of store.changes.unfinished()) {
      const theirs = phase === "applying" ? store.changes.steps(change).flatMap(changedPaths) : [];
      const shared = steps.flatMap(changedPaths).find((ours) => theirs.some((path) => overlap(ours, path, machine)));
      if (shared === undefined) continue;
      throw new ToolError(
        "CONFLICT",
        `${this.policy.show(shared)} is part of an interrupted change that this server could not roll back.`,
        "Ask the user to check its permissions and free space, or to restart the server that had all of its roots.",
      );
    }
  }

  async close(): Promise<void> {
    await this.inTurn(() => this.#forgetStore());
  }

  /** Also for a store that someone has emptied: what went to the deleted database would be lost at exit. */
  async #forgetStore(): Promise<void> {
    const open = this.#store;
    this.#store = undefined;
    (await open?.catch(() => undefined))?.close();
  }

  #open(): Promise<Store> {
    return this.#store ??= Store.open(this.setup, this.paths).catch((error) => {
      this.#store = undefined;
      throw error;
    });
  }

  /** Under the lock, no live process has an unfinished change. */
  async #recover(store: Store): Promise<void> {
    const { policy, paths, broker } = this;
    const unfinished = store.changes.unfinished();
    for (const { change, token, phase } of unfinished) {
      const steps = store.changes.steps(change);
      if (!steps.flatMap(changedPaths).every((path) => paths.isWritable(path))) continue;
      const context = { policy, paths, broker, job: new Job(), bytesOf: store.contents.read.bind(store.contents) };
      const transaction = new Transaction(store, context, { change, token, steps, server: this.setup.serverId });
      // If it fails, the record stays and `requireSettled` guards its paths. Other work goes on.
      await transaction.recover(phase).catch(() => {});
    }
    if (this.#swept) return;
    await store.contents.removeStrayFiles();
    await StageMarker.removeStrays(paths, store.changes.unfinished());
    this.#swept = true;
  }
}
