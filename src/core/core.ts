import { Queue } from "../base/queue.ts";
import { watchForLinks } from "../disk/symlink_race.ts";
import { Journal } from "../journal/journal.ts";
import type { Plan } from "../journal/plan/plan.ts";
import { changedPaths } from "../journal/steps/steps.ts";
import { Policy } from "../policy/policy.ts";
import { requireWritableServer } from "../policy/refusals.ts";
import type { BrokerService } from "../threads/broker_messages.ts";
import type {
  Approval,
  CallFacts,
  CallRequest,
  CoreReply,
  CoreService,
  CoreSetup,
  HostService,
  Progress,
} from "../threads/core_messages.ts";
import { Job } from "../threads/job.ts";
import { readArguments } from "../toolkit/arguments.ts";
import { CoreMemory } from "../toolkit/call_stats.ts";
import type { Planner, ToolContext, ToolResult } from "../toolkit/tool.ts";
import { unavailableTool } from "../toolkit/unavailable.ts";
import { catalogFor, enabledTools } from "../tools/catalog.ts";
import { runChange, runWithoutUndo } from "./change.ts";
import { collectGarbageAfter } from "./garbage.ts";
import { listTools } from "./listing.ts";
import { notingLinks } from "./noting_links.ts";
import { errorReply, successReply } from "./reply.ts";
import { Turn } from "./turn.ts";

/** A live server's long change holds the lock too, and must not delay our first answer for long. */
const RECOVERY_WAIT_MS = 3000;

/** Everything that runs inside the fences. */
export function createCore(setup: CoreSetup, host: HostService, remoteBroker: BrokerService): CoreService {
  const broker = notingLinks(remoteBroker);
  const { settings, fences } = setup;
  const policy = new Policy(setup, host);
  const journal = new Journal(setup, policy, broker);
  const catalog = catalogFor(settings);
  const tools = new Map(enabledTools(settings).map((tool) => [tool.name, tool]));
  const memory = new CoreMemory();
  const running = new Map<number, AbortController>();
  const changeOrder = new Queue();
  const commits = new Set<Promise<unknown>>();
  const recovered = new Promise<void>((resolve) => {
    const timer = setTimeout(resolve, RECOVERY_WAIT_MS);
    journal.recoverAtStart().then(() => clearTimeout(timer)).then(resolve);
  });

  async function dispatch(request: CallRequest, job: Job, plans?: Set<Plan>): Promise<ToolResult> {
    const tool = tools.get(request.tool);
    if (!tool) throw unavailableTool(request.tool, catalog);
    if (tool.changes === "always") requireWritableServer(settings);
    const args = readArguments(tool, request.args);
    // No `await` may come before this line: it fixes the order of the client's changes.
    using turn = tool.changes === "never" || tool.onlyReads?.(args) ? undefined : new Turn(changeOrder, job);
    await recovered;
    await turn?.wait();
    using _watch = watchForLinks();
    const ask = (message: string): Promise<Approval> => {
      const answer = job.unlessCancelled(host.approve(request.id, message));
      return turn?.giveUpDuring(answer) ?? answer;
    };
    const call = {
      tool: tool.name,
      client: request.client,
      onlyRehearses: tool.changes === "never",
      args,
      diffFormat: request.args.diff_format,
      job,
      ask,
    };
    const noting = (planner: Planner): Planner => (plan) => (plans?.add(plan), planner(plan));
    const context: ToolContext = {
      settings,
      policy,
      journal,
      broker,
      fences,
      job,
      catalog,
      memory,
      change: (planner, options) => tracked(runChange(journal, call, noting(planner), options)),
      changeWithoutUndo: (intent, work) => runWithoutUndo(journal, call, intent, work),
    };
    return await tool.call(args, context);
  }

  /** Lets `cancelAll` wait for a commit's rollback. */
  function tracked<T>(commit: Promise<T>): Promise<T> {
    commits.add(commit);
    return commit.finally(() => commits.delete(commit));
  }

  function factsOf({ data: { status, backup_id } }: ToolResult, plans: Set<Plan>): CallFacts {
    const paths = [...plans].flatMap((plan) => plan.list.steps.flatMap(changedPaths));
    return {
      status: typeof status === "string" ? status : undefined,
      backupId: typeof backup_id === "string" ? backup_id : undefined,
      changed: [...new Set(paths)].map((path) => policy.show(path)),
    };
  }

  return {
    async call(request: CallRequest): Promise<CoreReply> {
      const start = performance.now();
      const controller = new AbortController();
      running.set(request.id, controller);
      const report = (progress: Progress): void => void host.progress(request.id, progress).catch(() => {});
      let failed = false;
      try {
        const job = new Job(controller.signal, request.wantsProgress ? report : undefined);
        if (request.question) {
          const { answer } = await import("./question.ts");
          await recovered;
          return { content: [], answer: await answer(request.question, { policy, journal, job }) };
        }
        const plans = settings.logDir ? new Set<Plan>() : undefined;
        const result = await dispatch(request, job, plans);
        const reply = successReply(result, settings);
        return plans ? { ...reply, facts: factsOf(result, plans) } : reply;
      } catch (failure) {
        failed = true;
        return errorReply(failure, settings);
      } finally {
        running.delete(request.id);
        if (tools.has(request.tool)) memory.count(request.tool, performance.now() - start, failed);
        await collectGarbageAfter(performance.now() - start);
      }
    },
    listTools: () => Promise.try(listTools, settings),
    probe: async (request) => (await import("./probe_fences.ts")).probeFences(request, policy),
    cancel: (callId: number): Promise<void> => Promise.resolve(running.get(callId)?.abort()),
    async cancelAll(): Promise<void> {
      for (const controller of running.values()) controller.abort();
      await Promise.allSettled(commits);
    },
    close: (): Promise<void> => journal.close(),
  };
}
