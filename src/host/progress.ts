import type { Progress } from "../threads/core_messages.ts";

const SMALLEST_STEP = 1e-6;

type Report = (progress: Progress) => Promise<void>;

/** Makes each report's number exceed the last, as MCP requires. A call's waits and its work each count from zero. */
export function increasing(report: Report): Report {
  let last = 0;
  return (progress) => {
    last = Math.max(progress.progress, last + SMALLEST_STEP);
    return report({ ...progress, progress: last });
  };
}
