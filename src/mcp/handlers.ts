// Joins an SDK server to a session. It knows nothing of the transport.
import type { Server } from "@modelcontextprotocol/sdk/server";
import type { RequestHandlerExtra } from "@modelcontextprotocol/sdk/shared/protocol";
// @ts-types="@modelcontextprotocol/sdk/types"
import {
  CallToolRequestSchema,
  ElicitResultSchema,
  ErrorCode,
  ListToolsRequestSchema,
  McpError,
  ResultSchema,
  RootsListChangedNotificationSchema,
  type ServerNotification,
  type ServerRequest,
} from "@modelcontextprotocol/sdk/types.js";
import { messageOf } from "../errors.ts";
import { log } from "../log.ts";
import type { Approval } from "../messages.ts";
import { DAY } from "../settings.ts";
import type { Caller, Session } from "./session.ts";

type RequestContext = RequestHandlerExtra<ServerRequest, ServerNotification>;

/** The SDK gives up after a minute by default, and a person may be away for longer. */
const PATIENT = { timeout: DAY };
/** A file URL, or the absolute path that some clients send in its place. */
const LOCAL_ROOT = /^(file:\/|[/\\]|[a-z]:[/\\])/i;

/** Call it before the server connects. The server must declare the `tools` capability. */
export function registerHandlers(server: Server, session: Session): void {
  server.setRequestHandler(ListToolsRequestSchema, async () => {
    const { listTools } = await import("../core/listing.ts");
    return { tools: listTools(session.settings) };
  });
  server.setRequestHandler(
    CallToolRequestSchema,
    ({ params }, context) => session.call(params.name, params.arguments ?? {}, callerOf(server, context)),
  );

  session.roots.askClient = () => clientRoots(server);
  server.setNotificationHandler(RootsListChangedNotificationSchema, () => session.roots.refresh());
  const earlier = server.oninitialized;
  server.oninitialized = (): void => {
    session.roots.refresh();
    earlier?.();
  };
}

export function callerOf(server: Server, context: RequestContext): Caller {
  const progressToken = context._meta?.progressToken;
  return {
    signal: context.signal,
    approve: (message) => askApproval(server, context, message),
    progress: progressToken === undefined
      ? undefined
      : (progress) =>
        context.sendNotification({ method: "notifications/progress", params: { ...progress, progressToken } }),
  };
}

async function askApproval(server: Server, context: RequestContext, message: string): Promise<Approval> {
  if (!server.getClientCapabilities()?.elicitation?.form) return "unavailable";
  // Clients built on the SDK ignore the cancellation of request 0, and would leave the question open. This uses it up.
  server.ping().catch(() => {});
  try {
    const { action } = await context.sendRequest(
      { method: "elicitation/create", params: { message, requestedSchema: { type: "object", properties: {} } } },
      ElicitResultSchema,
      { ...PATIENT, signal: context.signal },
    );
    return action === "accept" ? "approved" : "denied";
  } catch (error) {
    if (context.signal.aborted || (error instanceof McpError && error.code === ErrorCode.RequestTimeout)) {
      return "denied";
    }
    log("warn", `The client could not ask for approval: ${messageOf(error)}`);
    return "unavailable";
  }
}

/** Not the SDK's `listRoots`, which loses every root if one is not a file URL. */
async function clientRoots(server: Server): Promise<string[]> {
  if (!server.getClientCapabilities()?.roots) return [];
  const { roots } = await server.request({ method: "roots/list" }, ResultSchema, PATIENT);
  if (!Array.isArray(roots)) throw new Error("its answer has no list of roots");
  return roots.map((root) => String(root?.uri)).filter((uri) => {
    if (!LOCAL_ROOT.test(uri)) log("warn", `The client's root ${uri} is not a local folder, and is left out.`);
    return LOCAL_ROOT.test(uri);
  });
}
