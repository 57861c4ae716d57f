import { Job } from "../job.ts";
import { requireWritableServer } from "../journal/guards.ts";
import { Journal } from "../journal/journal.ts";
import type { Plan } from "../journal/plan.ts";
import { changedPaths } from "../journal/steps.ts";
import type {
  BrokerService,
  CallFacts,
  CallRequest,
  CoreReply,
  CoreService,
  CoreSetup,
  HostService,
  Progress,
} from "../messages.ts";
import { Policy } from "../policy/policy.ts";
import { readArguments } from "../tools/arguments.ts";
import { catalogFor, enabledTools } from "../tools/catalog.ts";
import { CoreMemory } from "../tools/server_info/memory.ts";
import type { Planner, ToolContext, ToolResult } from "../tools/tool.ts";
import { unavailableTool } from "../tools/unavailable.ts";
import { runChange, runWithoutUndo } from "./change.ts";
import { collectGarbageAfter } from "./garbage.ts";
import { listTools } from "./listing.ts";
import { errorReply, successReply } from "./reply.ts";

/** A live server's long change holds the lock too, and must not delay our first answer for long. */
const RECOVERY_WAIT_MS = 3000;

/** Everything that runs inside the fences. */
export function createCore(setup: CoreSetup, host: HostService, broker: BrokerService): CoreService {
  const { settings, fences } = setup;
  const policy = new Policy(setup, host);
  const journal = new Journal(setup, policy, broker);
  const catalog = catalogFor(settings);
  const tools = new Map(enabledTools(settings).map((tool) => [tool.name, tool]));
  const memory = new CoreMemory();
  const running = new Map<number, AbortController>();
  const recovered = new Promise<void>((resolve) => {
    const timer = setTimeout(resolve, RECOVERY_WAIT_MS);
    journal.recoverAtStart().then(() => clearTimeout(timer)).then(resolve);
  });

  async function dispatch(request: CallRequest, job: Job, plans?: Set<Plan>): Promise<ToolResult> {
    const tool = tools.get(request.tool);
    if (!tool) throw unavailableTool(request.tool, catalog);
    if (tool.changes === "always") requireWritableServer(settings);
    const args = readArguments(tool, request.args);
    await recovered;
    const ask = (message: string): ReturnType<HostService["approve"]> => host.approve(request.id, message);
    const call = {
      tool: tool.name,
      onlyRehearses: tool.changes === "never",
      args,
      diffFormat: request.args.diff_format,
      job,
      ask,
    };
    let isChanging = false;
    const changing = <T>(work: Promise<T>): Promise<T> => (isChanging = true, work);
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
      change: (planner, options) => changing(runChange(journal, call, noting(planner), options)),
      changeWithoutUndo: (intent, work) => changing(runWithoutUndo(journal, call, intent, work)),
    };
    return await journal.reshapes.undisturbed(async () => await tool.run(args, context), () => isChanging);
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
    close: (): Promise<void> => journal.close(),
  };
}
