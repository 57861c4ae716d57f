// Tool calls bypass the SDK's dispatch, whose seven schema checks of each call take longer than reading a small file.
import type { Server } from "@modelcontextprotocol/sdk/server";
import type { Transport } from "@modelcontextprotocol/sdk/shared/transport";
// @ts-types="@modelcontextprotocol/sdk/types"
import {
  ErrorCode,
  type JSONRPCMessage,
  type JSONRPCRequest,
  type RequestId,
} from "@modelcontextprotocol/sdk/types.js";
import { messageOf } from "../base/errors.ts";
import type { Session } from "../host/session.ts";
import { isFields } from "../text/from_json.ts";
import { callerOf } from "./caller.ts";

const WRONG_PARAMS = {
  code: ErrorCode.InvalidParams,
  message: 'The params of tools/call look like {"name":"read_file","arguments":{"path":"a.txt"}}.',
};

/** Answers the tool calls on a transport that `server` is connected to, and leaves the other messages to `server`. */
export function answerToolCalls(transport: Transport, server: Server, session: Pick<Session, "call">): void {
  const running = new Map<RequestId, AbortController>();
  const { onmessage: passOn, onclose: afterClose } = transport;
  /** The SDK acts a moment after it gets a message, and a handshake or a change of roots must precede the next call. */
  let earlierHandled: Promise<unknown> | undefined;

  async function answer({ id, params }: JSONRPCRequest): Promise<void> {
    const { name, arguments: args = {}, _meta } = params ?? {};
    if (typeof name !== "string" || !isFields(args)) return transport.send({ jsonrpc: "2.0", id, error: WRONG_PARAMS });
    const controller = new AbortController();
    const { signal } = controller;
    running.set(id, controller);
    await earlierHandled;
    let response: JSONRPCMessage;
    try {
      const result = await session.call(name, args, callerOf(server, { requestId: id, signal, _meta }));
      response = { jsonrpc: "2.0", id, result };
    } catch (error) {
      response = { jsonrpc: "2.0", id, error: { code: ErrorCode.InternalError, message: messageOf(error) } };
    }
    running.delete(id);
    if (!signal.aborted) await transport.send(response);
  }

  transport.onmessage = (message: JSONRPCMessage): void => {
    if (!("method" in message)) return passOn?.(message);
    if (message.method === "tools/call" && "id" in message) {
      answer(message);
      return;
    }
    if (message.method === "notifications/cancelled") running.get(message.params?.requestId as RequestId)?.abort();
    passOn?.(message);
    earlierHandled = new Promise((resolve) => setTimeout(resolve));
  };
  transport.onclose = (): void => {
    for (const controller of running.values()) controller.abort();
    afterClose?.();
  };
}
