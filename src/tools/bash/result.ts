import type { Settings } from "../../base/settings.ts";
import { clipChars, jsonSize } from "../../text/clip.ts";
import type { ToolResult } from "../../toolkit/tool.ts";
import type { ScriptOutput } from "./script.ts";

const MAX_REMARKS = 5;
/** For the labels, the exit code and the notice of a cut. */
const FRAME_BYTES = 300;

/** A script's output, in the room that the report of its change leaves. */
export function shellResult(output: ScriptOutput, { maxResponseSize }: Settings, change?: ToolResult): ToolResult {
  const remarks = output.remarks.slice(0, MAX_REMARKS);
  if (output.remarks.length > MAX_REMARKS) remarks.push(`And ${output.remarks.length - MAX_REMARKS} more.`);
  const left = maxResponseSize - FRAME_BYTES - jsonSize(remarks) -
    Math.max(jsonSize(change?.data), jsonSize(change?.text));
  const room = Math.max(left, maxResponseSize / 8);
  const stderr = fit(output.stderr, Math.max(room / 4, room - jsonSize(output.stdout)));
  const stdout = fit(output.stdout, room - jsonSize(stderr));
  const cut = output.stdout.length + output.stderr.length - stdout.length - stderr.length;
  if (cut > 0) remarks.push(`${cut} characters of output were left out. Narrow it with grep, tail or sed -n.`);
  const text = [stdout, stderr && `stderr:\n${stderr}`, `exit_code: ${output.exitCode}`, ...remarks, change?.text];
  return {
    text: text.filter(Boolean).map((part) => String(part).replace(/\n$/, "")).join("\n"),
    data: {
      status: "ok",
      stdout,
      stderr,
      exit_code: output.exitCode,
      ...change?.data,
      note: [...remarks, change?.data.note].filter(Boolean).join(" ") || undefined,
      ...cut > 0 && { truncated: true, hidden_count: cut },
    },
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
