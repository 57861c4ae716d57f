import { ToolError } from "../base/errors.ts";
import { QUESTIONS } from "../history/mod.ts";
import type { Sources } from "../history/present.ts";
import { HistoryService } from "../history/service.ts";
import type { HistoryQuestion } from "../threads/core_messages.ts";

/** Answers the main thread with the history service's own values. No client's call leads here. */
export async function answer({ name, request }: HistoryQuestion, context: Omit<Sources, "history">): Promise<unknown> {
  const known = QUESTIONS.find((question) => question === name);
  if (!known) throw new ToolError("VALIDATION", `The history has no question ${name}.`, "Report this as a bug.");
  return await (await HistoryService.open(context))[known](request as never);
}
