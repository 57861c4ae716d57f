// Tool calls bypass the SDK's dispatch, whose schema checks of each call take longer than reading a small file.
import {
  type JSONRPCMessage,
  type JSONRPCRequest,
  ProtocolErrorCode,
  SERVER_INFO_META_KEY,
  type Transport,
  UnsupportedProtocolVersionError,
} from "@modelcontextprotocol/server";
import { messageOf } from "../base/errors.ts";
import { VERSION } from "../base/version.ts";
import type { Session } from "../host/session.ts";
import { isFields } from "../text/from_json.ts";
import type { ClientCall, RequestId } from "./client_call.ts";
import { callerOf, type HandshakeServer } from "./handshake_era.ts";
import { revisionOf, STATELESS_REVISION, StatelessCalls } from "./stateless_era.ts";

export const SERVER_INFO = { name: "fencefs", version: VERSION };

const WRONG_PARAMS = {
  code: ProtocolErrorCode.InvalidParams,
  message: 'The params of tools/call look like {"name":"read_file","arguments":{"path":"a.txt"}}.',
};

type Outcome = { result: Record<string, unknown> } | { error: { code: number; message: string; data?: unknown } };

/**
 * Answers the tool calls on a transport that the SDK is connected to, and leaves the other messages to the SDK.
 * @param handshakeServer Gives the server that has made the handshake, if there was one.
 */
export function answerToolCalls(
  transport: Transport,
  session: Pick<Session, "call" | "roots">,
  handshakeServer: () => HandshakeServer | undefined,
): void {
  const running = new Map<RequestId, AbortController>();
  const stateless = new StatelessCalls(session);
  const { onmessage: passOn, onclose: afterClose } = transport;
  const notify: ClientCall["notify"] = (notification) => transport.send({ jsonrpc: "2.0", ...notification });
  /** The SDK acts a moment after it gets a message, and a handshake or a change of roots must precede the next call. */
  let earlierHandled: Promise<unknown> | undefined;

  async function answer({ id, params }: JSONRPCRequest): Promise<void> {
    const { name: tool, arguments: args = {}, _meta: meta, inputResponses, requestState } = params ?? {};
    if (typeof tool !== "string" || !isFields(args)) return transport.send({ jsonrpc: "2.0", id, error: WRONG_PARAMS });
    const controller = new AbortController();
    const { signal } = controller;
    running.set(id, controller);
    await earlierHandled;
    const outcome = await outcomeOf({ id, tool, args, signal, meta, inputResponses, requestState, notify })
      .catch((error): Outcome => ({ error: { code: ProtocolErrorCode.InternalError, message: messageOf(error) } }));
    running.delete(id);
    if (!signal.aborted) await transport.send({ jsonrpc: "2.0", id, ...outcome });
  }

  async function outcomeOf(call: ClientCall): Promise<Outcome> {
    const revision = revisionOf(call);
    if (revision === undefined) {
      return { result: await session.call(call.tool, call.args, callerOf(handshakeServer(), call)) };
    }
    if (revision !== STATELESS_REVISION) {
      const versions = { supported: [STATELESS_REVISION], requested: String(revision) };
      const { code, message, data } = new UnsupportedProtocolVersionError(versions);
      return { error: { code, message, data } };
    }
    const result = await stateless.answer(call);
    return { result: { resultType: "complete", ...result, _meta: { [SERVER_INFO_META_KEY]: SERVER_INFO } } };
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
    stateless.close();
    afterClose?.();
  };
}
