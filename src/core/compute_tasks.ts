import type { TaskName } from "../threads/compute_messages.ts";

/** Every task that a compute Worker can run. Each loads on first use. */
export const TASKS: Record<TaskName, () => Promise<{ name: TaskName }>> = {
  rename_by_regex: async () => (await import("../text/rename_by_regex.ts")).renameByRegex,
};
