import { ToolError } from "../base/errors.ts";
import { type DiffRequest, QUESTIONS } from "../history/mod.ts";
import type { Sources } from "../history/present.ts";
import { HistoryService } from "../history/service.ts";
import type { HistoryQuestion } from "../threads/core_messages.ts";
import { viewDiff } from "../toolkit/report/diff_view.ts";

/**
 * Answers the main thread with the history service's own values. "view" is a diff, made ready for the review page.
 * No client's call leads here.
 */
export async function answer({ name, request }: HistoryQuestion, context: Omit<Sources, "history">): Promise<unknown> {
  const service = await HistoryService.open(context);
  if (name === "view") {
    const diff = await service.diff(request as DiffRequest);
    return await viewDiff(diff, {
      ...context,
      broker: context.journal.broker,
      settings: context.journal.setup.settings,
    });
  }
  const known = QUESTIONS.find((question) => question === name);
  if (!known) throw new ToolError("VALIDATION", `The history has no question ${name}.`, "Report this as a bug.");
  return await service[known](request as never);
}
