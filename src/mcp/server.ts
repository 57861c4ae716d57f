import { Server, type Tool } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { log } from "../base/log.ts";
import type { Session } from "../host/session.ts";
import { instructionsFor } from "../toolkit/advice.ts";
import { askRoots } from "./handshake_era.ts";
import { answerToolCalls, SERVER_INFO } from "./tool_calls.ts";
import { LineTransport } from "./transport.ts";

/** Serves whichever era of the protocol the client opens with. Resolves when the connection has closed. */
export function runServer(session: Session, transport = new LineTransport(Deno.stdin, Deno.stdout)): Promise<void> {
  let handshakeServer: Server | undefined;
  session.outputDrained = () => transport.drained();
  serveStdio(({ era }) => {
    const server = createServer(session);
    if (era === "legacy") {
      handshakeServer = server;
      followRoots(server, session);
    }
    return server;
  }, { transport, onerror: logError });
  // Before any await: the first read may have finished already, and the SDK would refuse a call that it brought.
  answerToolCalls(transport, session, () => handshakeServer);
  return transport.closed;
}

function createServer(session: Session): Server {
  const server = new Server(SERVER_INFO, {
    capabilities: { tools: {} },
    instructions: instructionsFor(session.settings),
    // The SDK would build Ajv at every start, only to check the answers to forms. questions.ts reads ours.
    jsonSchemaValidator: {
      getValidator(): never {
        throw new Error("This server checks no JSON Schema.");
      },
    },
  });
  server.setRequestHandler("tools/list", async () => ({ tools: await session.listTools() as Tool[] }));
  server.onerror = logError;
  return server;
}

function followRoots(server: Server, { roots }: Session): void {
  roots.askClient = () => askRoots(server);
  server.setNotificationHandler("notifications/roots/list_changed", () => roots.refresh());
  server.oninitialized = (): void => roots.refresh();
}

function logError(error: Error): void {
  log("debug", error.message.slice(0, 500));
}
