import { commit } from "../journal/commit.ts";
import * as guards from "../journal/guards.ts";
import type { Journal } from "../journal/journal.ts";
import type { Plan } from "../journal/plan/plan.ts";
import { withVerdict } from "../operations/guards/verdict.ts";
import type { DiffFormat } from "../operations/parameters.ts";
import { requireWritableServer } from "../policy/refusals.ts";
import type { Approval, CallRequest } from "../threads/core_messages.ts";
import type { Job } from "../threads/job.ts";
import { asBoolean } from "../toolkit/arguments.ts";
import { approvalMessage } from "../toolkit/report/approval.ts";
import type { ChangeReport } from "../toolkit/report/change_report.ts";
import { changeResult, lineTotals, viewForResult } from "../toolkit/report/change_result.ts";
import type { StepViews } from "../toolkit/report/step_views.ts";
import type { ChangeOptions, Intent, Planner, Tool } from "../toolkit/tool.ts";

export interface ChangingCall {
  tool: Tool;
  request: CallRequest;
  /** As the tool's schema read them. */
  args: Record<string, unknown>;
  job: Job;
  ask(message: string): Promise<Approval>;
  /** Collects the call's plans, if the audit log wants them. */
  plans?: Set<Plan>;
}

/** What `ToolContext.change` does. */
export async function runChange(
  journal: Journal,
  call: ChangingCall,
  planner: Planner,
  options: ChangeOptions = {},
): Promise<ChangeReport> {
  const { policy, setup: { settings } } = journal;
  const { tool, request } = call;
  // A tool that is listed as read-only can only make dry runs, which --readonly allows.
  const isReadOnly = tool.changes === "never";
  if (!isReadOnly && !options.mayOnlyRead) requireWritableServer(settings);
  const { dry_run, expected_hash, allow_rewrite } = call.args;
  const format = diffFormatOf(call);
  const operation = operationOf(call);
  const dryRun = dry_run === true || options.dryRun === true || isReadOnly;
  const resultOptions = { policy, settings, broker: journal.broker, format, dryRun };
  let views: StepViews | undefined;
  const outcome = await commit(journal, {
    operation,
    client: request.client,
    dryRun,
    mayOnlyRead: options.mayOnlyRead,
    expectedHash: typeof expected_hash === "string" ? expected_hash : undefined,
    job: call.job,
    planner: async (plan) => {
      call.plans?.add(plan);
      return withVerdict(plan, await planner(plan) ?? {}, allow_rewrite as boolean | undefined);
    },
    measure: async (plan) => {
      views = await viewForResult(plan, resultOptions);
      const { lines_added, lines_removed } = lineTotals(views);
      return { linesAdded: lines_added, linesRemoved: lines_removed };
    },
    ask: async (plan) => await call.ask(await approvalMessage(operation, plan, resultOptions)),
  });
  return await changeResult(outcome, resultOptions, views);
}

function diffFormatOf({ args, request }: ChangingCall): DiffFormat {
  const asked = args.diff_format as DiffFormat | undefined;
  return asked ?? (asBoolean(request.args.include_diff) === false ? "none" : "auto");
}

function operationOf({ tool, args: { action } }: ChangingCall): string {
  return typeof action === "string" ? `${tool.name} ${action}` : tool.name;
}

/** What `ToolContext.changeWithoutUndo` does. */
export async function runWithoutUndo<T>(
  { setup, policy }: Journal,
  call: ChangingCall,
  intent: Intent,
  work: () => Promise<T>,
): Promise<T> {
  requireWritableServer(setup.settings);
  guards.requireBudget(setup);
  if (guards.needsApproval(intent, policy, setup.settings)) {
    guards.requireApproved(
      await call.ask(`Allow ${operationOf(call)} to do this? It cannot be undone from here.\n${intent.description}`),
    );
    guards.requireBudget(setup);
  }
  // Counted before the work, so that calls sent at once cannot all take the last place in the budget.
  Atomics.add(setup.appliedChanges, 0, 1);
  try {
    return await work();
  } catch (error) {
    Atomics.sub(setup.appliedChanges, 0, 1);
    throw error;
  }
}
