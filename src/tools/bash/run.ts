import type { ToolContext, ToolResult } from "../../toolkit/tool.ts";
import { shellResult } from "./result.ts";
import { runScript, type Script, type ScriptOutput } from "./script.ts";
import { NeedsPlan } from "./shell_fs.ts";

const DROPPED = "The script failed, so none of its changes were kept. To keep them, end it with `|| true`.";

/** Leaves a planner without committing. */
class NothingToKeep extends Error {}

/** A script starts on a view, so one that only reads takes no lock and needs no right to write. */
export async function runShell(script: Script, context: ToolContext): Promise<ToolResult> {
  try {
    return shellResult(await runScript(script, context.journal.view(context.job)), context.settings);
  } catch (error) {
    if (!(error instanceof NeedsPlan)) throw error;
  }
  let output!: ScriptOutput;
  try {
    const change = await context.change(async (plan) => {
      output = await runScript(script, plan);
      if (plan.list.steps.length === 0) throw new NothingToKeep();
      if (output.exitCode === 0) return;
      output.remarks.unshift(DROPPED);
      throw new NothingToKeep();
    });
    return shellResult(output, context.settings, change);
  } catch (error) {
    if (!(error instanceof NothingToKeep)) throw error;
    return shellResult(output, context.settings);
  }
}
