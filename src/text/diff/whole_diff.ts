import { defineTask } from "../../threads/task.ts";
import { diffTexts, joinLines } from "./diff.ts";

/** The unified diff of two texts, with every hunk. `hunks` has no final LF. */
export const wholeDiff = defineTask({
  name: "whole_diff",
  hint: "Compare smaller files.",
  size: ({ before, after }: { before: string; after: string; context?: number }) => before.length + after.length,
  run({ before, after, context }): { added: number; removed: number; hunks: string } {
    const { added, removed, lines } = diffTexts(before, after, context);
    return { added, removed, hunks: joinLines(lines()) };
  },
});
