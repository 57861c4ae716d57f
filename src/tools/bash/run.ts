import type { Settings } from "../../base/settings.ts";
import { clipChars, jsonSize } from "../../text/clip.ts";
import { resultBudget } from "../../toolkit/page.ts";
import { type ChangeReport, renderChange } from "../../toolkit/report/change_report.ts";
import type { ToolContext } from "../../toolkit/tool.ts";
import { runScript, type Script, type ScriptOutput } from "./script.ts";

const MAX_REMARKS = 5;
const DROPPED = "The script failed, so none of its changes were kept. To keep them, end it with `|| true`.";

type ShellResult = Omit<ChangeReport, "textOnly"> & {
  stdout: string;
  stderr: string;
  exit_code: number;
  textOnly: { remarks: string[]; change?: ChangeReport };
};

/** Runs a script on a plan, and commits the plan if the script exits 0. */
export async function runShell(script: Script, context: ToolContext): Promise<ShellResult> {
  let output!: ScriptOutput;
  let changesFiles = false;
  const report = await context.change(async (plan) => {
    output = await runScript(script, plan, context);
    if (output.cutShort) {
      output.remarks.unshift(`${output.cutShort} stopped at one of the shell's limits, so no change was kept.`);
      plan.clear();
    } else if (output.exitCode !== 0 && plan.list.steps.length > 0) {
      output.remarks.unshift(DROPPED);
      plan.clear();
    }
    changesFiles = plan.list.steps.length > 0;
  }, { mayOnlyRead: true });
  return shellResult(output, context.settings, changesFiles ? report : undefined);
}

/** Fits a script's output into the room that the report of its change leaves. */
function shellResult(output: ScriptOutput, settings: Settings, change?: ChangeReport): ShellResult {
  const remarks = output.remarks.slice(0, MAX_REMARKS);
  if (output.remarks.length > MAX_REMARKS) remarks.push(`And ${output.remarks.length - MAX_REMARKS} more.`);
  const changeBytes = change
    ? Math.max(jsonSize({ ...change, textOnly: undefined }), jsonSize(renderChange(change)))
    : 0;
  const room = Math.max(resultBudget(settings, remarks) - changeBytes, settings.maxResponseSize / 8);
  const stderr = fit(output.stderr, Math.max(room / 4, room - jsonSize(output.stdout)));
  const stdout = fit(output.stdout, room - jsonSize(stderr));
  const cut = output.stdout.length + output.stderr.length - stdout.length - stderr.length;
  if (cut > 0) remarks.push(`${cut} characters of output were left out. Narrow it with grep, tail or sed -n.`);
  return {
    status: "ok",
    stdout,
    stderr,
    exit_code: output.exitCode,
    ...change,
    note: [...remarks, change?.note].filter(Boolean).join(" ") || undefined,
    ...cut > 0 && { truncated: true, hidden_count: cut },
    textOnly: { remarks, change },
  };
}

/** The start of `text` that takes at most `bytes` as JSON. */
function fit(text: string, bytes: number): string {
  let kept = clipChars(text, Math.floor(bytes)).toWellFormed();
  for (let size; kept && (size = jsonSize(kept)) > bytes;) {
    kept = clipChars(kept, Math.floor(kept.length * bytes / size));
  }
  return kept;
}
