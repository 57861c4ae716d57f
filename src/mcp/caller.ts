// What a running call can ask of the client, and tell it.
import type { Server } from "@modelcontextprotocol/sdk/server";
// @ts-types="@modelcontextprotocol/sdk/types"
import {
  ElicitResultSchema,
  ErrorCode,
  McpError,
  type ProgressToken,
  type RequestId,
} from "@modelcontextprotocol/sdk/types.js";
import { messageOf } from "../base/errors.ts";
import { log } from "../base/log.ts";
import { DAY } from "../base/settings.ts";
import type { Caller } from "../host/session.ts";
import type { Approval, Progress } from "../threads/core_messages.ts";

/** For requests that a person answers. The SDK gives up after a minute by default, and a person may be away for longer. */
export const LONG_TIMEOUT = { timeout: DAY };

const LONGEST_NAME = 64;

/** The part of the SDK's request context that a call needs. */
export interface CallContext {
  requestId: RequestId;
  signal: AbortSignal;
  _meta?: { progressToken?: ProgressToken };
}

export function callerOf(server: Server, context: CallContext): Caller {
  const { requestId: relatedRequestId, signal } = context;
  const progressToken = context._meta?.progressToken;
  return {
    client: server.getClientVersion()?.name.slice(0, LONGEST_NAME),
    signal,
    approve: (message) => askApproval(server, context, message),
    progress: progressToken === undefined ? undefined : async (progress: Progress) => {
      if (signal.aborted) return;
      const params = { ...progress, progressToken };
      await server.notification({ method: "notifications/progress", params }, { relatedRequestId });
    },
  };
}

async function askApproval(server: Server, { requestId, signal }: CallContext, message: string): Promise<Approval> {
  if (!server.getClientCapabilities()?.elicitation?.form) return "unavailable";
  // Clients built on the SDK ignore the cancellation of request 0, and would leave the question open. This uses it up.
  server.ping().catch(() => {});
  try {
    const { action } = await server.request(
      { method: "elicitation/create", params: { message, requestedSchema: { type: "object", properties: {} } } },
      ElicitResultSchema,
      { ...LONG_TIMEOUT, signal, relatedRequestId: requestId },
    );
    return action === "accept" ? "approved" : "denied";
  } catch (error) {
    if (signal.aborted || (error instanceof McpError && error.code === ErrorCode.RequestTimeout)) return "denied";
    log("warn", `The client could not ask for approval: ${messageOf(error)}`);
    return "unavailable";
  }
}
