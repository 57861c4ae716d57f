import { ToolError } from "../../base/errors.ts";
import type { Plan } from "../../journal/plan/plan.ts";

export interface Sequence<Item, Result> {
  items: readonly Item[];
  /** Whether to skip an item that fails, leaving nothing of it in the plan. Otherwise the whole sequence fails. */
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
  const results: (Result | ToolError)[] = [];
  for (const [index, item] of items.entries()) {
    await plan.job.yieldIfDue();
    try {
      results.push(await plan.allOrNothing(() => run(item, results)));
    } catch (error) {
      if (!(error instanceof ToolError)) throw error;
      if (!skipsFailures) throw error.about(label(item, index), { index });
      results.push(error);
    }
  }
  return results;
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
