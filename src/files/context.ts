import type { Settings } from "../base/settings.ts";
import type { Journal } from "../journal/journal.ts";
import type { Policy } from "../policy/policy.ts";
import type { Job } from "../threads/job.ts";

/** What opening a file needs. */
export interface FileContext {
  readonly policy: Policy;
  readonly settings: Settings;
  readonly job: Job;
  readonly journal: Pick<Journal, "seen">;
}
