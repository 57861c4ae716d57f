import type { Approval, CallRequest, CoreReply, HostService, ListedTool } from "../threads/core_messages.ts";
import { approvalExpired, coreDied } from "./failures.ts";
import type { UnfencedSetup } from "./plan_launch.ts";
import { realPathForCore } from "./real_path.ts";
import type { RunningCore } from "./running_core.ts";
import type { Sandbox } from "./sandbox.ts";

export type Client = Pick<HostService, "approve" | "progress">;

/** How long a core that is being replaced still waits for a pending approval. */
const APPROVAL_GRACE_MS = 2000;

/** One core, what it was started for, and its calls. */
export class ServedCore {
  /** Resolves when the core has loaded, or to undefined if it cannot. */
  readonly listed: Promise<ListedTool[] | undefined>;
  isLoaded = false;
  readonly #running = new Set<Promise<unknown>>();
  #isShutOut = false;
  #grace?: ReturnType<typeof setTimeout>;
  #stopped?: Promise<void>;

  static async start(sandbox: Sandbox, setup: UnfencedSetup, client: Client): Promise<ServedCore> {
    const approvals = new AbortController();
    const core = await sandbox.startCore(setup, {
      approve: (callId, message) => unlessExpired(approvals.signal, () => client.approve(callId, message)),
      progress: (callId, progress) => client.progress(callId, progress),
      realPath: (path) => realPathForCore(path, setup.roots, setup.machine),
    });
    return new ServedCore(core, setup, approvals);
  }

  private constructor(
    readonly core: RunningCore,
    readonly setup: UnfencedSetup,
    private readonly approvals: AbortController,
  ) {
    this.listed = core.service.listTools().catch(() => undefined).finally(() => this.isLoaded = true);
  }

  get isUsable(): boolean {
    return this.core.alive && !this.#isShutOut && !this.#stopped;
  }

  /** Never rejects. */
  call(request: CallRequest): Promise<CoreReply> {
    const reply: Promise<CoreReply> = this.core.service.call(request).then((answer) => {
      if (answer.shutOut) this.#isShutOut = true;
      return answer;
    }, coreDied).finally(() => this.#running.delete(reply));
    this.#running.add(reply);
    return reply;
  }

  /** Gives up the approvals that do not come soon, since the next core's changes wait for this one's. */
  expireApprovals(): void {
    this.#grace ??= setTimeout(() => this.approvals.abort(), APPROVAL_GRACE_MS);
  }

  /** Lets the running calls finish, then ends the core. */
  stop(): Promise<void> {
    return this.#stopped ??= Promise.all(this.#running).then(() => {
      clearTimeout(this.#grace);
      return this.core.stop();
    });
  }
}

async function unlessExpired(deadline: AbortSignal, ask: () => Promise<Approval>): Promise<Approval> {
  if (deadline.aborted) throw approvalExpired();
  const { promise: expired, reject } = Promise.withResolvers<never>();
  const giveUp = (): void => reject(approvalExpired());
  deadline.addEventListener("abort", giveUp);
  try {
    return await Promise.race([ask(), expired]);
  } finally {
    deadline.removeEventListener("abort", giveUp);
  }
}
