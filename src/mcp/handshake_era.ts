// Approvals and roots up to revision 2025-11-25, where the server sends the client a request and waits for its answer.
import * as z from "zod";
import { messageOf } from "../base/errors.ts";
import { log } from "../base/log.ts";
import { DAY } from "../base/settings.ts";
import type { Caller } from "../host/session.ts";
import type { Approval } from "../threads/core_messages.ts";
import { type ClientCall, clientName, progressOf, type RequestId } from "./client_call.ts";
import {
  approvalIn,
  approvalQuestion,
  type Capabilities,
  type Question,
  ROOTS_QUESTION,
  rootsIn,
  showsForms,
} from "./questions.ts";

/** The SDK gives up after a minute by default, and a person may be away for longer. */
const LONG_TIMEOUT = { timeout: DAY };
/** The code of a request that timed out, in version 1 and version 2 of the SDK. */
const TIMEOUT_CODES: unknown[] = [-32001, "REQUEST_TIMEOUT"];
const ANY_RESULT = z.looseObject({});

/** What we use of the SDK's `Server`. Both major versions have it. */
export interface HandshakeServer {
  getClientVersion(): { name: string } | undefined;
  getClientCapabilities(): Capabilities | undefined;
  ping(): Promise<unknown>;
  request(
    question: Question,
    schema: typeof ANY_RESULT,
    options: { timeout: number; signal?: AbortSignal; relatedRequestId?: RequestId },
  ): Promise<unknown>;
}

/** `server` is undefined if the client has skipped the handshake. */
export function callerOf(server: HandshakeServer | undefined, call: ClientCall): Caller {
  return {
    client: clientName(server?.getClientVersion()),
    signal: call.signal,
    approve: (message) => server ? askApproval(server, call, message) : Promise.resolve("unavailable"),
    progress: progressOf(call),
  };
}

export async function askRoots(server: HandshakeServer): Promise<string[]> {
  if (!server.getClientCapabilities()?.roots) return [];
  return rootsIn(await server.request(ROOTS_QUESTION, ANY_RESULT, LONG_TIMEOUT));
}

async function askApproval(server: HandshakeServer, { id, signal }: ClientCall, message: string): Promise<Approval> {
  if (!showsForms(server.getClientCapabilities())) return "unavailable";
  // Clients built on the SDK ignore the cancellation of request 0, and would leave the question open. This uses it up.
  server.ping().catch(() => {});
  try {
    const options = { ...LONG_TIMEOUT, signal, relatedRequestId: id };
    return approvalIn(await server.request(approvalQuestion(message), ANY_RESULT, options));
  } catch (error) {
    if (signal.aborted || TIMEOUT_CODES.includes(Object(error).code)) return "denied";
    log("warn", `The client could not ask for approval: ${messageOf(error)}`);
    return "unavailable";
  }
}
