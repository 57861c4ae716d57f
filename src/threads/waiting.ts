import type { Progress } from "./core_messages.ts";

const REPORT_EVERY_MS = 1000;

/** Reports progress until `wait` settles, so that a client does not time out a call that is only in line. */
export async function reportWhileWaiting<T>(wait: Promise<T>, report?: (progress: Progress) => unknown): Promise<T> {
  if (!report) return await wait;
  const timer = setInterval(() => report({ progress: 0, message: "waiting for earlier calls" }), REPORT_EVERY_MS);
  try {
    return await wait;
  } finally {
    clearInterval(timer);
  }
}
