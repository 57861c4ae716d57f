import { cancelled } from "../base/errors.ts";
import { bestEffort, log } from "../base/log.ts";
import { Queue } from "../base/queue.ts";
import type { RootRequest, Settings } from "../base/settings.ts";
import { withVolumes } from "../policy/volumes.ts";
import type { CallRequest, CoreReply, ListedTool } from "../threads/core_messages.ts";
import { reportWhileWaiting } from "../threads/waiting.ts";
import { nestedTooDeeply, notStarted, replyOf } from "./failures.ts";
import { keptRoots, staysInside } from "./kept_roots.ts";
import { currentMachine } from "./machine.ts";
import type { UnfencedSetup } from "./plan_launch.ts";
import { type FoundRoot, isSame, RootFinder } from "./roots.ts";
import { Sandbox } from "./sandbox.ts";
import { type Client, ServedCore } from "./served_core.ts";
import { followStore } from "./starting_folder.ts";
import { locateStore, WatchedStore } from "./store_location.ts";

/**
 * Keeps a core running inside fences that fit the roots as they are on disk, and passes calls to it. While a core for
 * new roots loads, the one before it takes the calls to the roots that they share.
 */
export class Fence {
  readonly #settings: Settings;
  readonly #client: Client;
  readonly #store: WatchedStore;
  readonly #finder: RootFinder;
  readonly #serverId = crypto.randomUUID();
  readonly #appliedChanges = new Int32Array(new SharedArrayBuffer(4));
  /** Calls that no core has yet, by id. */
  readonly #waiting = new Set<number>();
  /** Every core that has not ended. */
  readonly #cores = new Set<ServedCore>();
  /** Hands over the calls that may change something, in order. */
  readonly #changeQueue = new Queue();
  /** The unanswered calls that may change something. They are all in one core. */
  readonly #changes = new Map<Promise<unknown>, ServedCore>();
  readonly #toolsKnown = Promise.withResolvers<void>();
  #readOnlyTools = new Set<string>();
  /** Handing a call to the core, replacing the core and closing run one at a time. */
  readonly #queue = new Queue();
  /** Blocks the queue until the fences are up. */
  readonly #startup = this.#queue.reserve();
  #requests: RootRequest[] = [];
  #sandbox?: Sandbox;
  #current?: ServedCore;
  /** The last core that loaded, until the current one has. */
  #previous?: ServedCore;
  #interrupted = false;
  #closed = false;

  constructor(settings: Settings, client: Client) {
    const machine = currentMachine();
    this.#settings = settings;
    this.#client = client;
    this.#store = new WatchedStore(locateStore(settings, machine));
    this.#finder = new RootFinder(machine);
  }

  get isUp(): boolean {
    return this.#sandbox !== undefined;
  }

  /** Resolves when the first core has loaded or failed. Until then `onlyReads` is false for every tool. */
  get toolsKnown(): Promise<void> {
    return this.#toolsKnown.promise;
  }

  onlyReads(tool: string): boolean {
    return this.#readOnlyTools.has(tool);
  }

  /**
   * The first use raises the fences, which only the roots can decide, and calls wait for it. Later uses replace the
   * core if the roots differ. Its running calls finish in it. An approval that does not come soon is given up.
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
    this.#startCore(this.#sandbox, roots).catch(() => this.#toolsKnown.resolve()).finally(this.#startup.leave);
  }

  /** Never rejects: a failure is a reply with `isError`. */
  async call(request: CallRequest): Promise<CoreReply> {
    const refusal = nestedTooDeeply(request.args);
    if (refusal) return refusal;
    const reply = await this.#attempt(request);
    // A disk that was mounted again needs new Landlock rules, which the next core gets.
    const { shutOut: _, ...final } = reply.shutOut ? await this.#attempt(request) : reply;
    return final;
  }

  /** The core has loaded the tools already. Only without one does this thread load them too. */
  async listTools(): Promise<ListedTool[]> {
    return await this.#current?.listed ?? (await import("../core/listing.ts")).listTools(this.#settings);
  }

  cancel(callId: number): void {
    if (this.#waiting.delete(callId)) return;
    for (const { core } of this.#cores) core.service.cancel(callId).catch(() => {});
  }

  /** Cancels every call, and all that come later. Resolves once no change is left half made. */
  async interrupt(): Promise<void> {
    this.#interrupted = true;
    // A dead core has nothing to cancel, and the next start recovers its change.
    await Promise.allSettled([...this.#cores].map(({ core }) => core.service.cancelAll()));
  }

  /** Lets the calls that were already made finish, then ends every thread. */
  async close(): Promise<void> {
    this.#startup.leave();
    this.#toolsKnown.resolve();
    await this.#changeQueue.run(() => {});
    await this.#queue.run(async () => {
      this.#closed = true;
      await this.#stopCores();
      this.#sandbox?.close();
    });
  }

  async #attempt(request: CallRequest): Promise<CoreReply> {
    const report = request.wantsProgress ? this.#client.progress.bind(this.#client, request.id) : undefined;
    this.#waiting.add(request.id);
    try {
      const handed = this.onlyReads(request.tool)
        ? this.#handOver(request)
        : this.#changeQueue.run(() => this.#handOver(request));
      const { reply } = await reportWhileWaiting(handed, report);
      return await reply;
    } catch (error) {
      this.#waiting.delete(request.id);
      return notStarted(error);
    }
  }

  /** Resolves once a core has the call. A change first waits for the earlier changes in another core. */
  async #handOver(request: CallRequest): Promise<{ reply: Promise<CoreReply> }> {
    for (;;) {
      const reply = await this.#queue.run(async () => this.#send(await this.#upToDateCore(), request));
      if (reply) return reply;
      await Promise.all(this.#changes.keys());
    }
  }

  /** Undefined if the call must wait for another core's changes. */
  #send(current: ServedCore, request: CallRequest): { reply: Promise<CoreReply> } | undefined {
    if (!this.#waiting.has(request.id) || this.#interrupted) {
      this.#waiting.delete(request.id);
      return { reply: Promise.resolve(replyOf(cancelled())) };
    }
    const [core, routed] = this.#route(current, request);
    const mayChange = !this.onlyReads(request.tool);
    const [changingCore = core] = this.#changes.values();
    if (mayChange && changingCore !== core) return undefined;
    this.#waiting.delete(request.id);
    const reply: Promise<CoreReply> = core.call(routed).finally(() => this.#changes.delete(reply));
    if (mayChange) this.#changes.set(reply, core);
    return { reply };
  }

  #route(current: ServedCore, request: CallRequest): [ServedCore, CallRequest] {
    const previous = this.#previous;
    if (!previous?.isUsable) return [current, request];
    const { machine, roots: after } = current.setup;
    const before = previous.setup.roots;
    // The report of a change names its paths from the core's own workspace.
    if (!this.onlyReads(request.tool) && before[0]?.real !== after[0]?.real) return [current, request];
    const roots = keptRoots(before, after, machine);
    return staysInside(request, roots, machine) ? [previous, { ...request, roots }] : [current, request];
  }

  async #upToDateCore(): Promise<ServedCore> {
    const sandbox = this.#sandbox;
    if (this.#closed || !sandbox) throw new Error("the server is closing");
    if (this.#store.needsRenewal) {
      await this.#store.renew((path) => sandbox.prepareStore(path));
      followStore(this.#store.found);
    }
    const old = this.#current;
    const works = old?.isUsable && isSame(old.setup.store, this.#store.found);
    if (works && isSame(old.setup.roots, this.#finder.find(this.#requests))) return old;
    for (const core of this.#cores) core.expireApprovals();
    this.#current = undefined;
    if (!works) await this.#stopCores();
    else if (old.isLoaded) this.#previous = old;
    else this.#stop(old);
    return this.#startCore(sandbox, this.#finder.find(this.#requests));
  }

  async #startCore(sandbox: Sandbox, roots: FoundRoot[]): Promise<ServedCore> {
    for (const { given, problem } of roots) if (problem) log("warn", `The root ${given} ${problem}`);
    const core = await ServedCore.start(sandbox, this.#setupFor(roots), this.#client);
    this.#cores.add(core);
    this.#current = core;
    core.listed.then((tools) => this.#onLoaded(core, tools));
    return core;
  }

  #onLoaded(core: ServedCore, tools?: ListedTool[]): void {
    if (tools) this.#readOnlyTools = new Set(tools.filter((it) => it.annotations.readOnlyHint).map(({ name }) => name));
    this.#toolsKnown.resolve();
    if (core !== this.#current || !this.#previous) return;
    this.#stop(this.#previous);
    this.#previous = undefined;
  }

  async #stop(core: ServedCore): Promise<void> {
    await bestEffort("stop a core", () => core.stop());
    this.#cores.delete(core);
  }

  async #stopCores(): Promise<void> {
    this.#current = undefined;
    this.#previous = undefined;
    await Promise.all([...this.#cores].map((core) => this.#stop(core)));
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
