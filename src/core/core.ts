import { Job } from "../job.ts";
import { requireWritableServer } from "../journal/guards.ts";
import { Journal } from "../journal/journal.ts";
import type {
  BrokerService,
  CallReply,
  CallRequest,
  CoreService,
  CoreSetup,
  HostService,
  Progress,
} from "../messages.ts";
import { Policy } from "../policy/policy.ts";
import { readArguments } from "../tools/arguments.ts";
import { catalogFor, enabledTools } from "../tools/catalog.ts";
import type { ToolContext, ToolResult } from "../tools/tool.ts";
import { unavailableTool } from "../tools/unavailable.ts";
import { runChange, runWithoutUndo } from "./change.ts";
import { collectGarbageAfter } from "./garbage.ts";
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
  const running = new Map<number, AbortController>();
  const recovered = new Promise<void>((resolve) => {
    const timer = setTimeout(resolve, RECOVERY_WAIT_MS);
    journal.recoverAtStart().then(() => clearTimeout(timer)).then(resolve);
  });

  async function dispatch(request: CallRequest, job: Job): Promise<ToolResult> {
    const tool = tools.get(request.tool);
    if (!tool) throw unavailableTool(request.tool, catalog);
    if (tool.changes === "always") requireWritableServer(settings);
    const args = readArguments(tool, request.args);
    await recovered;
    const ask = (message: string): ReturnType<HostService["approve"]> => host.approve(request.id, message);
    const call = { tool: tool.name, args, diffFormat: request.args.diff_format, job, ask };
    let isChanging = false;
    const changing = <T>(work: Promise<T>): Promise<T> => (isChanging = true, work);
    const context: ToolContext = {
      settings,
      policy,
      journal,
      broker,
      fences,
      job,
      catalog,
      change: (planner, options) => changing(runChange(journal, call, planner, options)),
      changeWithoutUndo: (intent, work) => changing(runWithoutUndo(journal, call, intent, work)),
    };
    return await journal.reshapes.undisturbed(async () => await tool.run(args, context), () => isChanging);
  }

  return {
    async call(request: CallRequest): Promise<CallReply> {
      const start = performance.now();
      const controller = new AbortController();
      running.set(request.id, controller);
      const report = (progress: Progress): void => void host.progress(request.id, progress).catch(() => {});
      try {
        const job = new Job(controller.signal, request.wantsProgress ? report : undefined);
        return successReply(await dispatch(request, job), settings);
      } catch (failure) {
        return errorReply(failure, settings);
      } finally {
        running.delete(request.id);
        await collectGarbageAfter(performance.now() - start);
      }
    },
    cancel: (callId: number): Promise<void> => Promise.resolve(running.get(callId)?.abort()),
    close: (): Promise<void> => journal.close(),
  };
}
