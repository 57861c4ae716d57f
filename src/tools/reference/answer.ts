import type { Settings } from "../../base/settings.ts";
import { clipBytes, fitsAsJson, jsonSize } from "../../text/clip.ts";
import { CUT_NOTICE } from "../../toolkit/page.ts";
import type { ChangeReport } from "../../toolkit/report/change_report.ts";
import type { Answer } from "./mod.ts";

export function fits(content: unknown, { maxResponseSize }: Settings): boolean {
  return fitsAsJson({ content }, maxResponseSize);
}

/** A text as a result, cut short if it does not fit. */
export function answer(message: string, settings: Settings, change?: ChangeReport): Answer {
  const whole = [message, ...change?.textOnly.rewrites ?? []].join("\n");
  let text = whole;
  for (let room = settings.maxResponseSize; !fits(text, settings);) {
    room = Math.floor(room * 0.95 * Math.min(1, settings.maxResponseSize / jsonSize(clipBytes(whole, room))));
    text = clipBytes(whole, room) + CUT_NOTICE;
  }
  return { status: change?.status ?? "ok", backup_id: change?.backup_id, content: text };
}
