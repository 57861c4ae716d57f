import { log } from "../base/log.ts";
import { Queue } from "../base/queue.ts";
import type { Settings } from "../base/settings.ts";
import { Fence } from "../fence/fence.ts";
import type { Approval, CallReply, HistoryQuestion, ListedTool, Progress } from "../threads/core_messages.ts";
import { Roots } from "./roots.ts";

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
  readonly #fence: Fence;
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
  async call(
    tool: string,
    args: Record<string, unknown>,
    caller: Caller,
    question?: HistoryQuestion,
  ): Promise<CallReply> {
    await this.#arrivals.run(() => this.roots.settled());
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

  close(): Promise<void> {
    this.roots.close();
    return this.#fence.close();
  }
}
