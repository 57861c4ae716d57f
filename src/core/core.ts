import { collectGarbageOver, collectGarbageWhenIdle } from "../base/garbage.ts";
import { bestEffort } from "../base/log.ts";
import { isShutOut } from "../disk/root_state.ts";
import { Journal } from "../journal/journal.ts";
import { Policy } from "../policy/policy.ts";
import type { BrokerService } from "../threads/broker_messages.ts";
import type {
  CallRequest,
  CoreReply,
  CoreService,
  CoreSetup,
  HostService,
  Progress,
} from "../threads/core_messages.ts";
import { Job } from "../threads/job.ts";
import { Dispatcher } from "./dispatch.ts";
import { listTools } from "./listing.ts";
import { notingLinks } from "./noting_links.ts";
import { errorReply } from "./reply.ts";

/** How long calls wait for recovery. It needs the lock, which another server's long change may hold. */
const RECOVERY_WAIT_MS = 3000;
/** A quicker call leaves little garbage, and does not pay for measuring it. */
const SHORTEST_LARGE_CALL_MS = 100;
const GARBAGE_MB = 128;

/** Everything that runs inside the fences. */
export function createCore(setup: CoreSetup, host: HostService, broker: BrokerService): CoreService {
  const policy = new Policy(setup, host, undefined, broker);
  const journal = new Journal(setup, policy, notingLinks(broker));
  const recovered = waitAtMost(RECOVERY_WAIT_MS, journal.recoverAtStart());
  const dispatcher = new Dispatcher(journal, host, recovered);
  const landlocked = setup.fences.landlock ? setup.roots.filter((root) => !root.problem && !isShutOut(root)) : [];
  const running = new Map<number, AbortController>();

  async function call(request: CallRequest): Promise<CoreReply> {
    const { id, question, wantsProgress } = request;
    const start = performance.now();
    const controller = new AbortController();
    running.set(id, controller);
    const report = (progress: Progress): unknown => bestEffort("report progress", () => host.progress(id, progress));
    const job = new Job(controller.signal, wantsProgress ? report : undefined);
    try {
      if (!question) return await dispatcher.call(request, job);
      const { answer } = await import("./question.ts");
      await recovered;
      return { content: [], answer: await answer(question, { policy, journal, job }) };
    } catch (failure) {
      return { ...errorReply(failure, setup.settings), ...landlocked.some(isShutOut) && { shutOut: true } };
    } finally {
      running.delete(id);
      collectGarbageWhenIdle(() => running.size === 0);
      if (performance.now() - start > SHORTEST_LARGE_CALL_MS) await collectGarbageOver(GARBAGE_MB);
    }
  }

  /** The audit log needs the workspace of a refused call too. */
  async function callNamingRoot(request: CallRequest): Promise<CoreReply> {
    const reply = await call(request);
    return { ...reply, facts: { ...reply.facts, root: (request.roots ?? setup.roots).at(0)?.real } };
  }

  return {
    call: setup.settings.logDir ? callNamingRoot : call,
    listTools: () => Promise.try(listTools, setup.settings),
    probe: async (request) => (await import("./probe_fences.ts")).probeFences(request, policy),
    cancel: (callId) => Promise.resolve(running.get(callId)?.abort()),
    async cancelAll(): Promise<void> {
      for (const controller of running.values()) controller.abort();
      await dispatcher.commitsSettled();
    },
    close: () => journal.close(),
  };
}

/** Resolves when `work` ends or the time is up. The work goes on either way. */
function waitAtMost(ms: number, work: Promise<void>): Promise<void> {
  const { promise: timeUp, resolve } = Promise.withResolvers<void>();
  const timer = setTimeout(resolve, ms);
  return Promise.race([timeUp, work.finally(() => clearTimeout(timer))]);
}
