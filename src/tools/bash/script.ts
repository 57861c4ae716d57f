import { Bash } from "just-bash/browser";
import { messageOf, ToolError } from "../../base/errors.ts";
import { LIMITS } from "../../base/limits.ts";
import type { ConventionsContext } from "../../files/conventions.ts";
import type { Plan } from "../../journal/plan/plan.ts";
import { ShellFs } from "./shell_fs.ts";

export interface Script {
  command: string;
  cwd: string;
}

export interface ScriptOutput {
  stdout: string;
  stderr: string;
  exitCode: number;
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
  const deadline = Date.now() + LIMITS.scriptTime.value;
  const checkTime = (): void => {
    if (Date.now() < deadline) return;
    stop.abort(
      new ToolError("TIMEOUT", `The script was stopped after ${LIMITS.scriptTime.text}.`, "Do less in one call."),
    );
    stop.signal.throwIfAborted();
  };
  const shell = new Bash({
    fs,
    cwd: fs.paths.fromHost(folder.real),
    env: { HOME: fs.paths.fromHost(plan.policy.roots[0].real), TMPDIR: "." },
    executionLimits: { maxExecutionTimeMs: LIMITS.scriptTime.value },
    // That limit is not checked inside awk, sed or jq, but each of their steps calls this.
    coverage: { hit: checkTime },
    // It patches globals, which the other calls on this thread share.
    defenseInDepth: false,
  });
  const signal = AbortSignal.any([stop.signal, ...plan.job.signal ? [plan.job.signal] : []]);
  const { stdout, stderr, exitCode } = await shell.exec(command, { signal, rawScript: true })
    .catch((error) => ({ stdout: "", stderr: `bash: ${messageOf(error)}\n`, exitCode: 1 }));
  checkTime();
  await fs.yieldIfDue();
  // A command that `timeout` gave up on may still be running, and must not reach the plan.
  stop.abort();
  return { stdout, stderr, exitCode, remarks: [...fs.refusals, ...fs.omissions] };
}
