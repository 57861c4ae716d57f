import { ToolError } from "../../base/errors.ts";
import type { Plan } from "../../journal/plan/plan.ts";
import { needed, planInOrder } from "../../operations/batch/in_order.ts";
import type { Condition, Pipeline, PipelineStep } from "../../operations/batch/input.ts";
import type { ChangeNotes } from "../../operations/context.ts";
import { clipBytes } from "../../text/clip.ts";
import type { ToolContext } from "../../toolkit/tool.ts";
import { ACTIONS, type StepOutput } from "./pipeline_actions.ts";

const TEMPLATE = /\{\{\s*([^{}\s]+)\.(count|files_count|files|edits)\s*\}\}/g;
const FILES_SHOWN = 20;
const NOTHING: StepOutput = { files: [], count: 0 };

/** Undefined for a step that its condition skipped. */
type StepResult = StepOutput | ToolError | undefined;
type Earlier = ReadonlyMap<string | undefined, StepResult>;

export async function planPipeline(
  { steps, stop_on_error }: Pipeline,
  plan: Plan,
  context: ToolContext,
): Promise<ChangeNotes> {
  checkReferences(steps);
  const results = await planInOrder<PipelineStep, StepOutput | undefined>(plan, {
    items: steps,
    skipsFailures: !stop_on_error,
    label: ({ id, action }, index) => `steps[${index}] (${id ?? action})`,
    async run(step, done) {
      const earlier: Earlier = new Map(done.map((result, index) => [steps[index].id, result]));
      if (step.condition && !await holds(step.condition, earlier, plan)) return undefined;
      const sources = inputsOf(step).map((id) => outputOf(earlier.get(id)));
      const params = expand(step.params ?? {}, earlier, plan) as Record<string, unknown>;
      return await ACTIONS[step.action]({ params, sources, plan, context });
    },
  });
  const withContent = results.filter((result) => outputOf(result).content).length;
  const room = Math.floor(context.settings.maxResponseSize / 4 / Math.max(1, withContent));
  return {
    fields: { steps: steps.map(({ id, action }, index) => ({ id, action, ...describe(results[index], plan, room) })) },
    remarks: [...new Set(results.flatMap((result) => outputOf(result).notes ?? []))],
    partial: results.some((result) => result instanceof ToolError),
  };
}

function inputsOf({ input_from, input_from_all = [] }: PipelineStep): string[] {
  return input_from ? [input_from, ...input_from_all] : input_from_all;
}

function outputOf(result: StepResult): StepOutput {
  return result instanceof ToolError ? NOTHING : result ?? NOTHING;
}

function checkReferences(steps: PipelineStep[]): void {
  const known = new Set<string>();
  for (const [index, step] of steps.entries()) {
    const unknown = [...inputsOf(step), ...step.condition?.step_ref ? [step.condition.step_ref] : []].find((id) =>
      !known.has(id)
    );
    const problem = unknown !== undefined
      ? `refers to "${unknown}", which is no earlier step`
      : step.id && known.has(step.id) && `repeats the id "${step.id}"`;
    if (problem) {
      throw new ToolError(
        "VALIDATION",
        `steps[${index}] ${problem}.`,
        "Give each step its own id, and refer only back.",
      );
    }
    if (step.id) known.add(step.id);
  }
}

async function holds(condition: Condition, earlier: Earlier, plan: Plan): Promise<boolean> {
  const { type } = condition;
  if (type === "file_exists" || type === "file_not_exists") {
    // A hidden file answers as an absent one.
    const kind = await plan.resolve(needed(condition, "path"), "list").then((path) => plan.kind(path), (error) => {
      if (error.code !== "NOT_FOUND") throw error;
    });
    return (kind !== undefined) === (type === "file_exists");
  }
  const result = earlier.get(needed(condition, "step_ref"));
  if (type === "step_failed") return result instanceof ToolError;
  if (type === "step_succeeded") return result !== undefined && !(result instanceof ToolError);
  const { count } = outputOf(result);
  if (type === "has_matches" || type === "no_matches") return (count > 0) === (type === "has_matches");
  return Math.sign(count - needed(condition, "value")) === { count_gt: 1, count_lt: -1, count_eq: 0 }[type];
}

/** Fills in `{{id.field}}` references. Braces that name no step stay, since they may be the user's own template. */
function expand(value: unknown, earlier: Earlier, plan: Plan, key?: string): unknown {
  if (Array.isArray(value)) return value.map((item) => expand(item, earlier, plan));
  if (typeof value === "object" && value !== null) {
    return Object.fromEntries(Object.entries(value).map(([name, inner]) => [name, expand(inner, earlier, plan, name)]));
  }
  if (typeof value !== "string") return value;
  return value.replace(TEMPLATE, (whole, id: string, field: string) => {
    if (!earlier.has(id)) return whole;
    const { files, count, edits = 0 } = outputOf(earlier.get(id));
    if (field !== "files") return String(field === "count" ? count : field === "edits" ? edits : files.length);
    return key === "files" ? JSON.stringify(files) : files.map((file) => plan.policy.show(file)).join(",");
  });
}

function describe(result: StepResult, { policy }: Plan, room: number): Record<string, unknown> {
  if (!result) return { status: "skipped" };
  if (result instanceof ToolError) return { status: "failed", code: result.code, message: result.message };
  const { files, count, edits, content } = result;
  const shown = content && clipBytes(content, room);
  return {
    status: "ok",
    count,
    edits,
    files_count: files.length,
    files: files.slice(0, FILES_SHOWN).map((file) => policy.show(file)),
    content: shown,
    truncated: shown !== content || files.length > FILES_SHOWN || undefined,
  };
}
