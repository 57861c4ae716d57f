import type { Settings } from "../../base/settings.ts";
import { clipBytes, fitsAsJson, jsonSize } from "../../text/clip.ts";
import type { ToolResult } from "../../toolkit/tool.ts";

const CUT_NOTICE = "\n[truncated at --max-response-size; ask for less]";

export function fits(content: unknown, { maxResponseSize }: Settings): boolean {
  return fitsAsJson({ content, status: "simulated", backup_id: " ".repeat(32) }, maxResponseSize);
}

/** One text as both forms of a result. Of `change`, only what the audit log needs is kept. */
export function answer(whole: string, settings: Settings, change?: ToolResult): ToolResult {
  let text = whole;
  for (let room = settings.maxResponseSize; !fits(text, settings);) {
    room = Math.floor(room * 0.95 * Math.min(1, settings.maxResponseSize / jsonSize(clipBytes(whole, room))));
    text = clipBytes(whole, room) + CUT_NOTICE;
  }
  return { text, data: { status: change?.data.status ?? "ok", backup_id: change?.data.backup_id, content: text } };
}
