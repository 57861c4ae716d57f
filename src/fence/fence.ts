import { cancelled } from "../base/errors.ts";
import { log } from "../base/log.ts";
import { Queue } from "../base/queue.ts";
import type { RootRequest, Settings } from "../base/settings.ts";
import { withVolumes } from "../policy/volumes.ts";
import type {
  Approval,
  CallReply,
  CallRequest,
  CoreReply,
  HostService,
  ListedTool,
  StoreLocation,
} from "../threads/core_messages.ts";
import { approvalExpired, coreDied, nestedTooDeeply, notStarted, replyOf } from "./failures.ts";
import { currentMachine } from "./machine.ts";
import type { UnfencedSetup } from "./plan_launch.ts";
import { realPathForCore } from "./real_path.ts";
import { type FoundRoot, RootFinder } from "./roots.ts";
import type { RunningCore } from "./running_core.ts";
import { Sandbox } from "./sandbox.ts";
import { followStore } from "./starting_folder.ts";
import { locateStore, WatchedStore } from "./store_location.ts";

type Client = Pick<HostService, "approve" | "progress">;

/** The core that gets the calls, and what it was started for. */
interface Current {
  core: RunningCore;
  roots: FoundRoot[];
  store: StoreLocation;
  listed: Promise<ListedTool[] | undefined>;
}

/** How long a core that must be replaced still waits for a pending approval. */
const APPROVAL_GRACE_MS = 2000;

/** Keeps one core running inside fences that fit the roots as they are on disk, and passes calls to it. */
export class Fence {
  readonly #settings: Settings;
  readonly #client: Client;
  readonly #store: WatchedStore;
  readonly #finder: RootFinder;
  readonly #serverId = crypto.randomUUID();
  readonly #appliedChanges = new Int32Array(new SharedArrayBuffer(4));
  /** Calls that no core has yet, by id. */
  readonly #waiting = new Set<number>();
  readonly #running = new Set<Promise<unknown>>();
  /** Handing a call to the core, replacing the core and closing run one at a time. */
  readonly #queue = new Queue();
  /** Blocks the queue until the fences are up. */
  readonly #startup = this.#queue.reserve();
  /** Aborted when a core that is to be replaced may wait no longer for approvals. */
  #approvalDeadline = new AbortController();
  #requests: RootRequest[] = [];
  #sandbox?: Sandbox;
  #current?: Current;
  #interrupted = false;
  #closed = false;

  constructor(settings: Settings, client: Client) {
    const machine = currentMachine();
    this.#settings = settings;
    this.#client = client;
    this.#store = new WatchedStore(locateStore(settings, machine));
    this.#finder = new RootFinder(machine);
  }

  /**
   * The first use raises the fences, which only the roots can decide, and calls wait for it. Later uses replace the
   * core once its running calls are done, if the roots differ. An approval that does not come soon is given up.
   * @throws StartError on first use, if Landlock is required and cannot be had.
   */
  setRoots(requests: RootRequest[]): void {
    if (this.#closed) return;
    this.#requests = requests;
    if (this.#sandbox) {
      // A core that fails to start now is tried again by the next call, which reports it.
      this.#queue.run(() => this.#upToDateCore()).catch(() => {});
      return;
    }
    const roots = this.#finder.find(requests);
    this.#sandbox = new Sandbox(this.#setupFor(roots));
    // Outside the queue: the core loads on its own thread while this one goes on to the handshake.
    this.#startCore(this.#sandbox, roots).catch(() => {}).finally(this.#startup.leave);
  }

  /** Never rejects: a failure is a reply with `isError`. */
  async call(request: CallRequest): Promise<CoreReply> {
    const refusal = nestedTooDeeply(request.args);
    if (refusal) return refusal;
    this.#waiting.add(request.id);
    try {
      const { reply } = await this.#queue.run(async () => ({
        reply: this.#send(await this.#upToDateCore(), request),
      }));
      return await reply;
    } catch (error) {
      this.#waiting.delete(request.id);
      return notStarted(error);
    }
  }

  /** The core has loaded the tools already. Only without one does this thread load them too. */
  async listTools(): Promise<ListedTool[]> {
    return await this.#current?.listed ?? (await import("../core/listing.ts")).listTools(this.#settings);
  }

  cancel(callId: number): void {
    if (!this.#waiting.delete(callId)) this.#current?.core.service.cancel(callId).catch(() => {});
  }

  /** Cancels every call, and all that come later. Resolves once no change is left half made. */
  async interrupt(): Promise<void> {
    this.#interrupted = true;
    // A dead core has nothing to cancel, and the next start recovers its change.
    await this.#current?.core.service.cancelAll().catch(() => {});
  }

  /** Lets the calls that were already made finish, then ends every thread. */
  async close(): Promise<void> {
    this.#startup.leave();
    await this.#queue.run(async () => {
      this.#closed = true;
      await this.#stopCore();
      this.#sandbox?.close();
    });
  }

  #isUpToDate({ core, roots, store }: Current): boolean {
    return core.alive && isSame(roots, this.#finder.find(this.#requests)) && isSame(store, this.#store.found);
  }

  #send(core: RunningCore, request: CallRequest): Promise<CallReply> {
    if (!this.#waiting.delete(request.id) || this.#interrupted) return Promise.resolve(replyOf(cancelled()));
    const reply = core.service.call(request).catch(coreDied).finally(() => this.#running.delete(reply));
    this.#running.add(reply);
    return reply;
  }

  async #upToDateCore(): Promise<RunningCore> {
    const sandbox = this.#sandbox;
    if (this.#closed || !sandbox) throw new Error("the server is closing");
    if (this.#store.needsRenewal) {
      await this.#store.renew((path) => sandbox.prepareStore(path));
      followStore(this.#store.found);
    }
    if (this.#current && this.#isUpToDate(this.#current)) return this.#current.core;
    const grace = setTimeout(() => this.#approvalDeadline.abort(), APPROVAL_GRACE_MS);
    await this.#stopCore().finally(() => clearTimeout(grace));
    this.#approvalDeadline = new AbortController();
    return this.#startCore(sandbox, this.#finder.find(this.#requests));
  }

  async #startCore(sandbox: Sandbox, roots: FoundRoot[]): Promise<RunningCore> {
    for (const { given, problem } of roots) if (problem) log("warn", `The root ${given} ${problem}`);
    const setup = this.#setupFor(roots);
    const core = await sandbox.startCore(setup, {
      approve: (callId, message) => this.#approve(callId, message),
      progress: (callId, progress) => this.#client.progress(callId, progress),
      realPath: (path) => realPathForCore(path, roots, setup.machine),
    });
    this.#current = { core, roots, store: setup.store, listed: core.service.listTools().catch(() => undefined) };
    return core;
  }

  /** Asks the client, but gives up if the core must be replaced, since every later call waits for that. */
  async #approve(callId: number, message: string): Promise<Approval> {
    const { signal } = this.#approvalDeadline;
    if (signal.aborted) throw approvalExpired();
    const { promise: expired, reject } = Promise.withResolvers<never>();
    const giveUp = (): void => reject(approvalExpired());
    signal.addEventListener("abort", giveUp);
    try {
      return await Promise.race([this.#client.approve(callId, message), expired]);
    } finally {
      signal.removeEventListener("abort", giveUp);
    }
  }

  async #stopCore(): Promise<void> {
    await Promise.all(this.#running);
    const stopping = this.#current;
    this.#current = undefined;
    await stopping?.core.stop();
  }

  #setupFor(roots: FoundRoot[]): UnfencedSetup {
    const places = { settings: this.#settings, roots, store: this.#store.found };
    return {
      ...places,
      machine: withVolumes({ ...places, machine: currentMachine() }),
      serverId: this.#serverId,
      appliedChanges: this.#appliedChanges,
    };
  }
}

function isSame<T>(a: T, b: T): boolean {
  return a === b || JSON.stringify(a) === JSON.stringify(b);
}
