import { Server } from "@modelcontextprotocol/sdk/server";
// @ts-types="@modelcontextprotocol/sdk/types"
import {
  ListToolsRequestSchema,
  ResultSchema,
  RootsListChangedNotificationSchema,
} from "@modelcontextprotocol/sdk/types.js";
import { log } from "../base/log.ts";
import { VERSION } from "../base/version.ts";
import type { Session } from "../host/session.ts";
import { instructionsFor } from "../toolkit/advice.ts";
import { LONG_TIMEOUT } from "./caller.ts";
import { answerToolCalls } from "./tool_calls.ts";
import { LineTransport } from "./transport.ts";

/** Resolves when the connection has closed. */
export async function runServer(
  session: Session,
  transport = new LineTransport(Deno.stdin, Deno.stdout),
): Promise<void> {
  const server = new Server({ name: "fencefs", version: VERSION }, {
    capabilities: { tools: {} },
    instructions: instructionsFor(session.settings),
    // The SDK would build Ajv at every start, only to check the fields of forms. Ours have none.
    jsonSchemaValidator: {
      getValidator(): never {
        throw new Error("This server sends no form with fields.");
      },
    },
  });
  server.setRequestHandler(ListToolsRequestSchema, async () => ({ tools: await session.listTools() }));
  session.outputDrained = () => transport.drained();
  session.roots.askClient = () => clientRoots(server);
  server.setNotificationHandler(RootsListChangedNotificationSchema, () => session.roots.refresh());
  server.oninitialized = (): void => session.roots.refresh();
  server.onerror = (error): void => log("debug", error.message.slice(0, 500));
  const closed = new Promise<void>((resolve) => server.onclose = resolve);
  const connected = server.connect(transport);
  // Before any await: the first read may have finished already, and the SDK would refuse a call that it brought.
  answerToolCalls(transport, server, session);
  await connected;
  await closed;
}

/** A file URL, or the absolute path that some clients send in its place. */
const LOCAL_ROOT = /^(file:\/|[/\\]|[a-z]:[/\\])/i;

/** Not the SDK's `listRoots`, which loses every root if one is not a file URL. */
async function clientRoots(server: Server): Promise<string[]> {
  if (!server.getClientCapabilities()?.roots) return [];
  const { roots } = await server.request({ method: "roots/list" }, ResultSchema, LONG_TIMEOUT);
  if (!Array.isArray(roots)) throw new Error("its answer has no list of roots");
  return roots.map((root) => String(root?.uri)).filter((uri) => {
    if (!LOCAL_ROOT.test(uri)) log("warn", `The client's root ${uri} is not a local folder, and is left out.`);
    return LOCAL_ROOT.test(uri);
  });
}
