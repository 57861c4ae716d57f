import { ToolError } from "../../base/errors.ts";
import type { Plan } from "../../journal/plan/plan.ts";

export interface Sequence<Item, Result> {
  items: readonly Item[];
  /** Whether a failure is passed over, leaving nothing of that item in the plan. Else it ends the whole. */
  skipsFailures: boolean;
  /** What an error calls the item. */
  label(item: Item, index: number): string;
  run(item: Item, earlier: readonly (Result | ToolError)[]): Promise<Result>;
}

/** Plans each item on what the earlier ones leave. */
export async function planInOrder<Item, Result>(
  plan: Plan,
  sequence: Sequence<Item, Result>,
): Promise<(Result | ToolError)[]> {
  const { items, skipsFailures, label, run } = sequence;
  const failures = new Map<number, ToolError>();
  let outcomes: (Result | ToolError)[] = [];
  while (outcomes.length < items.length) {
    await plan.job.yieldIfDue();
    const [index, revision] = [outcomes.length, plan.revision];
    try {
      outcomes.push(failures.get(index) ?? await run(items[index], outcomes));
    } catch (error) {
      if (!(error instanceof ToolError)) throw error;
      if (!skipsFailures) throw error.about(label(items[index], index), { index });
      failures.set(index, error);
      if (plan.revision === revision) continue;
      plan.clear();
      outcomes = [];
    }
  }
  return outcomes;
}

/** Throws VALIDATION for a field that this kind of item needs and lacks. */
export function needed<Fields extends object, Name extends keyof Fields & string>(
  fields: Fields,
  name: Name,
): NonNullable<Fields[Name]> {
  const value = fields[name];
  if (value !== undefined && value !== null) return value;
  throw new ToolError(
    "VALIDATION",
    `${name} is required.`,
    'help with tool: "batch_operations" lists what each kind takes.',
  );
}
