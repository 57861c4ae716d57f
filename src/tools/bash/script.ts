import { ToolError } from "../../base/errors.ts";
import type { ConventionsContext } from "../../files/conventions.ts";
import type { Plan } from "../../journal/plan/plan.ts";
import { overlap } from "../../journal/scope.ts";
import { compute } from "../../threads/compute.ts";
import { Job } from "../../threads/job.ts";
import { COMMAND_FOLDERS } from "./paths.ts";
import { ShellFs } from "./shell_fs.ts";
import { FILE_CALLS, type FileCalls, type ShellOutput, shellTask } from "./shell_task.ts";

export interface Script {
  command: string;
  cwd: string;
}

export interface ScriptOutput extends ShellOutput {
  remarks: string[];
}

/** Runs a script in a fresh shell. Its changes become steps of `plan`. */
export async function runScript(
  { command, cwd }: Script,
  plan: Plan,
  context: ConventionsContext,
): Promise<ScriptOutput> {
  const folder = await plan.resolve(cwd, "read");
  if (!plan.kind(folder)) throw plan.policy.notFound(folder);
  if (plan.kind(folder) !== "dir") {
    throw new ToolError("VALIDATION", `${folder.shown} is not a folder.`, "Give a folder as cwd, or leave it out.");
  }
  const stop = new AbortController();
  const fs = new ShellFs(plan, stop, context);
  fs.transcoder.note(new TextEncoder().encode(command));
  const { machine, roots } = plan.policy;
  const input = {
    command,
    cwd: fs.paths.fromHost(folder.real),
    home: fs.paths.fromHost(roots[0].real),
    machine,
    reachesCommandFolders: roots.some(({ real }) => COMMAND_FOLDERS.some((bin) => overlap(real, bin, machine))),
  };
  const calls = Object.fromEntries(FILE_CALLS.map((name) => [name, fs[name].bind(fs)])) as unknown as FileCalls;
  // A refused change stops the interpreter in the same way as a cancelled call.
  const signal = AbortSignal.any([stop.signal, ...plan.job.signal ? [plan.job.signal] : []]);
  try {
    const output = await compute(new Job(signal, undefined, plan.job.budget), shellTask, input, calls);
    await fs.yieldIfDue();
    return { ...output, remarks: [...fs.refusals, ...fs.omissions] };
  } catch (error) {
    throw stop.signal.aborted ? stop.signal.reason : error;
  } finally {
    // A command that `timeout` gave up on may still be running, and must not reach the plan.
    stop.abort();
  }
}
