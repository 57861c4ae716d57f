import { collectGarbageWhenIdle } from "../base/garbage.ts";
import { LIMITS } from "../base/limits.ts";
import { log } from "../base/log.ts";
import { Queue } from "../base/queue.ts";
import type { Settings } from "../base/settings.ts";
import { Fence } from "../fence/fence.ts";
import type { Approval, CallReply, HistoryQuestion, ListedTool, Progress } from "../threads/core_messages.ts";
import { reportWhileWaiting } from "../threads/waiting.ts";
import { increasing } from "./progress.ts";
import { Roots } from "./roots.ts";
import { Slots } from "./slots.ts";

/** The client's end of one call. */
export interface Caller {
  /** The name that the client gave. */
  client?: string;
  /** Keeps the call out of the audit log. */
  skipsAudit?: boolean;
  signal: AbortSignal;
  approve(message: string): Promise<Approval>;
  /** Absent when the client did not ask for progress. */
  progress?: (progress: Progress) => Promise<void>;
}

/** One client's fenced core. It needs nothing of the SDK, so the core can boot while the SDK loads. */
export class Session {
  readonly roots: Roots;
  /** No call starts until it resolves. Whoever has the connection sets it. */
  outputDrained: () => Promise<void> = () => Promise.resolve();
  readonly #fence: Fence;
  /** One line for all that may change something, to keep their order. */
  readonly #changeSlots = new Slots(LIMITS.callsAtOnce.value);
  /** A line for each tool, so that slow searches do not hold up reads. */
  readonly #readSlots = new Map<string, Slots>();
  /** The calls that have not been answered, waiting or not. */
  readonly #calls = new Set<Promise<unknown>>();
  readonly #callers = new Map<number, Caller>();
  /** Keeps a call from overtaking one that still waits for an earlier answer about the roots. */
  readonly #arrivals = new Queue();
  #lastCallId = 0;

  /** @throws {StartError} If the roots are already known and the fences cannot be raised around them. */
  constructor(readonly settings: Settings) {
    this.#fence = new Fence(settings, {
      approve: async (id, message) => await this.#callers.get(id)?.approve(message) ?? "denied",
      progress: async (id, progress) => await this.#callers.get(id)?.progress?.(progress),
    });
    this.roots = new Roots(settings, (roots) => this.#fence.setRoots(roots));
  }

  /** With `question`, the history service answers in place of the tool. */
  call(tool: string, args: Record<string, unknown>, caller: Caller, question?: HistoryQuestion): Promise<CallReply> {
    const reply = this.#inTurn(tool, caller, (admitted) => this.#run(tool, args, admitted, question))
      .finally(() => {
        this.#calls.delete(reply);
        // In a library, this thread belongs to another program.
        if (!this.settings.embedded) collectGarbageWhenIdle(() => this.#calls.size === 0);
      });
    this.#calls.add(reply);
    return reply;
  }

  async #inTurn(tool: string, caller: Caller, run: (caller: Caller) => Promise<CallReply>): Promise<CallReply> {
    const progress = caller.progress && increasing(caller.progress);
    await this.#arrivals.run(() => this.roots.settled());
    await this.#fence.toolsKnown;
    const slots = this.#slotsFor(tool);
    const free = await reportWhileWaiting(slots.take(caller.signal), progress);
    const approve = (message: string): Promise<Approval> => {
      // A person may take hours, and later calls must not wait for that.
      free();
      return caller.approve(message);
    };
    try {
      await this.outputDrained();
      return await run({ ...caller, approve, progress });
    } finally {
      free();
    }
  }

  #slotsFor(tool: string): Slots {
    if (!this.#fence.onlyReads(tool)) return this.#changeSlots;
    const slots = this.#readSlots.get(tool) ?? new Slots(LIMITS.callsAtOnce.value);
    this.#readSlots.set(tool, slots);
    return slots;
  }

  async #run(
    tool: string,
    args: Record<string, unknown>,
    caller: Caller,
    question?: HistoryQuestion,
  ): Promise<CallReply> {
    caller.signal.throwIfAborted();
    const id = ++this.#lastCallId;
    const start = performance.now();
    this.#callers.set(id, caller);
    caller.signal.addEventListener("abort", () => this.#fence.cancel(id));
    try {
      const request = { id, tool, args, question, wantsProgress: caller.progress !== undefined, client: caller.client };
      const logDir = caller.skipsAudit ? undefined : this.settings.logDir;
      const [answer, audit] = await Promise.all([
        this.#fence.call(request),
        logDir ? import("./audit/record.ts") : undefined,
      ]);
      const duration = performance.now() - start;
      if (logDir) audit?.recordCall(logDir, request, answer, duration);
      const { facts: _, ...reply } = answer;
      log("debug", `${tool} ${reply.isError ? "failed" : "answered"} in ${duration.toFixed(1)} ms`);
      return reply;
    } finally {
      this.#callers.delete(id);
    }
  }

  listTools(): Promise<ListedTool[]> {
    return this.#fence.listTools();
  }

  /** Cancels every call, and resolves once no change is left half made. */
  interrupt(): Promise<void> {
    return this.#fence.interrupt();
  }

  /** Lets the calls that were already made finish, then ends every thread. */
  async close(): Promise<void> {
    if (this.#fence.isUp) await Promise.allSettled(this.#calls);
    this.roots.close();
    await this.#fence.close();
  }
}
