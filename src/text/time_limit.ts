import vm from "node:vm";
import { ToolError } from "../base/errors.ts";

let runner: { script: vm.Script; context: vm.Context } | undefined;

/**
 * Runs `work`, or stops it with TIMEOUT after `ms`. Nothing else can stop a busy regex. The stop skips `finally`
 * blocks, so `work` must be pure.
 */
export function withTimeLimit<T>(
  ms: number,
  work: () => T,
  hint = "Use a simpler pattern, without nested repeats such as (a+)+.",
): T {
  const { script, context } = runner ??= { script: new vm.Script("work()"), context: vm.createContext({}) };
  context.work = work;
  try {
    return script.runInContext(context, { timeout: Math.max(1, Math.ceil(ms)) });
  } catch (error) {
    if ((error as { code?: string })?.code !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw error;
    throw new ToolError("TIMEOUT", `Matching was stopped after ${ms / 1000} s.`, hint);
  } finally {
    context.work = undefined;
  }
}
