import { Queue } from "../base/queue.ts";
import { watchForLinks } from "../disk/symlink_race.ts";
import type { Journal } from "../journal/journal.ts";
import type { Plan } from "../journal/plan/plan.ts";
import { changedPaths } from "../journal/steps/steps.ts";
import { Policy } from "../policy/policy.ts";
import { requireWritableServer } from "../policy/refusals.ts";
import type { Approval, CallRequest, CoreReply, HostService } from "../threads/core_messages.ts";
import type { Job } from "../threads/job.ts";
import { readArguments } from "../toolkit/arguments.ts";
import { CoreMemory } from "../toolkit/call_stats.ts";
import { withOffers } from "../toolkit/offers.ts";
import type { Tool, ToolContext } from "../toolkit/tool.ts";
import { unavailableTool } from "../toolkit/unavailable.ts";
import { WatchedArguments } from "../toolkit/unused_arguments.ts";
import { catalogFor, enabledTools } from "../tools/catalog.ts";
import { type ChangingCall, runChange, runWithoutUndo } from "./change.ts";
import { successReply } from "./reply.ts";
import { Turn } from "./turn.ts";

/** Runs tool calls. Reads start at once, and changes run one at a time, in the order in which they came. */
export class Dispatcher {
  readonly #tools: Map<string, Tool>;
  readonly #shared: Omit<ToolContext, "job" | "change" | "changeWithoutUndo">;
  readonly #changes = new Queue();
  readonly #commits = new Set<Promise<unknown>>();

  /** @param ready No tool runs before it resolves. */
  constructor(journal: Journal, private readonly host: HostService, private readonly ready: Promise<void>) {
    const { policy, broker, setup: { settings, fences } } = journal;
    this.#tools = new Map(enabledTools(settings).map((tool) => [tool.name, tool]));
    const catalog = catalogFor(settings);
    this.#shared = { settings, policy, journal, broker, fences, catalog, memory: new CoreMemory() };
  }

  async call(request: CallRequest, job: Job): Promise<CoreReply> {
    const { catalog, memory } = this.#shared;
    const tool = this.#tools.get(request.tool);
    if (!tool) throw unavailableTool(request.tool, catalog);
    const start = performance.now();
    let failed = false;
    try {
      return await this.#run(tool, request, job);
    } catch (error) {
      failed = true;
      throw withOffers(error, tool);
    } finally {
      memory.count(tool.name, performance.now() - start, failed);
    }
  }

  /** Resolves once every commit that is under way has finished or rolled back. */
  async commitsSettled(): Promise<void> {
    await Promise.allSettled(this.#commits);
  }

  async #run(tool: Tool, request: CallRequest, job: Job): Promise<CoreReply> {
    const { settings, policy, journal } = this.#shared;
    if (tool.changes === "always") requireWritableServer(settings);
    const args = readArguments(tool, request.args);
    // No `await` may come before this line: it fixes the order of the client's changes.
    using turn = tool.changes === "never" || tool.onlyReads?.(args) ? undefined : new Turn(this.#changes, job);
    await this.ready;
    await turn?.wait();
    using _watch = watchForLinks();
    const ask = (message: string): Promise<Approval> => {
      const answer = job.unlessCancelled(this.host.approve(request.id, message));
      return turn?.giveUpDuring(answer) ?? answer;
    };
    const plans = settings.logDir ? new Set<Plan>() : undefined;
    const watched = new WatchedArguments(tool, args, request.args);
    const call: ChangingCall = { tool, request, args: watched.values, job, ask, plans };
    const result = await tool.call(watched.values, {
      ...this.#shared,
      policy: request.roots
        ? new Policy({ ...journal.setup, roots: request.roots }, this.host, undefined, journal.broker)
        : policy,
      job,
      change: (planner, options) => this.#track(runChange(journal, call, planner, options)),
      changeWithoutUndo: (intent, work) => runWithoutUndo(journal, call, intent, work),
    });
    const reply = successReply(settings.profile === "reference" ? result : watched.noteUnused(result), settings);
    if (!plans) return reply;
    const paths = new Set([...plans].flatMap((plan) => plan.list.steps.flatMap(changedPaths)));
    const changed = [...paths].map((path) => policy.show(path));
    return {
      ...reply,
      facts: { status: result.data.status, backupId: result.data.backup_id, changed, read: filesQuoted(result.data) },
    };
  }

  #track<T>(commit: Promise<T>): Promise<T> {
    this.#commits.add(commit);
    return commit.finally(() => this.#commits.delete(commit));
  }
}

/** The files that a result's matches give lines of. */
function filesQuoted({ matches }: Record<string, unknown>): string[] {
  const hits = Array.isArray(matches) ? matches as { path?: string; text?: string }[] : [];
  return [...new Set(hits.flatMap(({ path, text }) => path !== undefined && text !== undefined ? [path] : []))];
}
