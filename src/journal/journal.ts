import { ToolError } from "../base/errors.ts";
import { bestEffort, log } from "../base/log.ts";
import { Queue } from "../base/queue.ts";
import { JournalPaths } from "../policy/journal_paths.ts";
import type { Policy } from "../policy/policy.ts";
import type { BrokerService } from "../threads/broker_messages.ts";
import type { CoreSetup } from "../threads/core_messages.ts";
import { Job } from "../threads/job.ts";
import { History } from "./history.ts";
import { PathSet } from "./path_set.ts";
import { PlanView } from "./plan/plan_view.ts";
import { overlap } from "./scope.ts";
import { Seen } from "./seen.ts";
import { Intent } from "./steps/intent.ts";
import { Markers } from "./steps/markers.ts";
import { changedPaths, type Step } from "./steps/steps.ts";
import { unwind } from "./steps/unwind.ts";
import type { Unfinished } from "./store/changes.ts";
import { Connection } from "./store/connection.ts";
import { RootLocks } from "./store/locks.ts";
import { withReserve } from "./store/reserve.ts";
import { Retention } from "./store/retention.ts";
import { Store } from "./store/store.ts";

type Interrupted = Unfinished & { steps: Step[]; isOurs: boolean };

/** A server's access to the store. It opens the store on first use, locks the roots, and recovers from crashes. */
export class Journal {
  readonly seen: Seen = new Seen();
  readonly paths: JournalPaths;
  readonly retention: Retention;
  /** The real paths of the roots that can be changed. */
  readonly writableRoots: string[];
  readonly #connection: Connection;
  #locks?: RootLocks;
  readonly #queue = new Queue();
  readonly #recoveryAtStart = new AbortController();
  #swept = false;

  constructor(readonly setup: CoreSetup, readonly policy: Policy, readonly broker: BrokerService) {
    this.paths = new JournalPaths(policy, setup.store);
    this.writableRoots = policy.roots.filter(({ access }) => access !== "read").map((root) => root.real);
    this.retention = new Retention(setup.settings, this.writableRoots, policy.machine);
    this.#connection = new Connection(setup, this.paths);
  }

  /** The changes that this server may see. It takes no lock, and makes, migrates and recovers nothing. */
  async history(): Promise<History> {
    return new History(await this.#connection.forReading(), this.policy, this.setup.serverId);
  }

  /** The disk as it is, read the way a plan reads it. */
  view(job: Job): PlanView {
    return new PlanView(this.policy, this.paths.inStore("trash"), job);
  }

  /** Runs `work` after this server's earlier changes, without touching the store. */
  inTurn<T>(work: () => Promise<T>): Promise<T> {
    // Recovery may be waiting for another server's lock, and a change recovers for itself.
    if (!this.#recoveryAtStart.signal.aborted) this.#recoveryAtStart.abort();
    return this.#queue.run(work);
  }

  /** Runs `work` while no server changes anything in our roots, after finishing what a dead one left there. */
  locked<T>(work: (store: Store) => Promise<T>, job: Job): Promise<T> {
    return this.inTurn(() => this.#whileLocked(work, job));
  }

  /** `locked`, for work that frees disk space and so must run on a full disk too. */
  discarding<T>(work: (store: Store) => Promise<T>, job: Job): Promise<T> {
    return withReserve(this.paths, () => this.locked(work, job));
  }

  /** Unwinds what a crash left in our roots. A store that does not open is reported by the first change. */
  async recoverAtStart(): Promise<void> {
    if (this.setup.settings.readonly) return;
    await bestEffort("look for an interrupted change", async () => {
      if (!Store.exists(this.setup, this.paths)) return;
      const store = await this.#connection.forReading();
      if (!this.#interrupted(store).some(({ isOurs }) => isOurs)) return;
      await this.#queue.run(() => this.#whileLocked(() => Promise.resolve(), new Job(this.#recoveryAtStart.signal)));
    });
  }

  /** Refuses to build on an interrupted change that reaches outside our roots, since we cannot unwind that. */
  requireSettled(store: Store, steps: readonly Step[]): void {
    const unsettled = new PathSet(this.policy.machine);
    for (const { phase, isOurs, steps } of this.#interrupted(store)) {
      if (phase === "applying" && !isOurs) unsettled.add(steps.flatMap(changedPaths));
    }
    const shared = steps.flatMap(changedPaths).find((path) => unsettled.overlaps([path]));
    if (shared === undefined) return;
    throw new ToolError(
      "CONFLICT",
      `${this.policy.show(shared)} is part of an interrupted change that reaches outside this server's roots.`,
      "Ask the user to restart the server that had all of its roots, which rolls it back.",
    );
  }

  async close(): Promise<void> {
    await this.inTurn(() => this.#connection.close());
  }

  async #whileLocked<T>(work: (store: Store) => Promise<T>, job: Job): Promise<T> {
    const store = await this.#connection.forWriting(job);
    this.#locks ??= new RootLocks(this.writableRoots, this.paths, this.policy.machine);
    using _locks = await this.#locks.take(job);
    // Another process may have moved the store to a newer format while we had no lock.
    store.version();
    await this.#recover(store);
    return await work(store);
  }

  /** The unfinished changes around our roots. Under our locks, the process of one that is `isOurs` is dead. */
  #interrupted({ changes }: Store): Interrupted[] {
    return changes.unfinished()
      .filter(({ scope }) => this.writableRoots.some((root) => overlap(root, scope, this.policy.machine)))
      .map((unfinished) => {
        const steps = changes.steps(unfinished.change);
        return {
          ...unfinished,
          steps,
          isOurs: steps.flatMap(changedPaths).every((path) => this.paths.isWritable(path)),
        };
      });
  }

  async #recover(store: Store): Promise<void> {
    for (const interrupted of this.#interrupted(store).filter(({ isOurs }) => isOurs)) {
      await bestEffort(`recover the interrupted ${interrupted.operation}`, () => this.#finish(store, interrupted));
    }
    if (this.#swept) return;
    await store.contents.sweep();
    await Markers.removeStrays(this.paths, () => store.changes.unfinished());
    this.#swept = true;
  }

  async #finish(store: Store, interrupted: Interrupted): Promise<void> {
    const { policy, paths, broker } = this;
    const context = {
      policy,
      paths,
      broker,
      job: new Job(),
      bytesOf: store.contents.read.bind(store.contents),
      open: store.contents.open.bind(store.contents),
    };
    const intent = new Intent(store, context, interrupted);
    intent.markers.load();
    if (interrupted.phase === "cleaning") return await intent.clean();
    const { putBack, left, failed } = await unwind(intent, { interrupted });
    const counts =
      `${putBack.length} put back, ${left.length} left as someone changed them, ${failed.length} to try again`;
    log(failed.length > 0 ? "warn" : "info", `Rolled back an interrupted ${interrupted.operation}. Paths: ${counts}.`);
  }
}
