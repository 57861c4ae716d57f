// One tools/call request, in the form that the program and the library both hand on.
import type { Caller } from "../host/session.ts";
import type { Question } from "./questions.ts";

const LONGEST_NAME = 64;

export type RequestId = string | number;

export interface ClientCall {
  id: RequestId;
  tool: string;
  args: Record<string, unknown>;
  signal: AbortSignal;
  /** The request's `_meta`. */
  meta?: Record<string, unknown>;
  /** From 2026-07-28 on, a call that is sent again has the answers to our questions, and the state that we gave it. */
  inputResponses?: unknown;
  requestState?: unknown;
  notify(notification: Question): Promise<void>;
}

export function clientName(clientInfo: unknown): string | undefined {
  const { name } = Object(clientInfo);
  return typeof name === "string" ? name.slice(0, LONGEST_NAME) : undefined;
}

/** Undefined unless the call asked for progress. */
export function progressOf({ meta, signal, notify }: ClientCall): Caller["progress"] {
  const progressToken = meta?.progressToken;
  if (progressToken === undefined) return undefined;
  return async (progress) => {
    if (!signal.aborted) await notify({ method: "notifications/progress", params: { ...progress, progressToken } });
  };
}
