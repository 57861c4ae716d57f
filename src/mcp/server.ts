import { Server } from "@modelcontextprotocol/sdk/server";
import { log } from "../base/log.ts";
import { VERSION } from "../base/version.ts";
import type { Session } from "../host/session.ts";
import { instructionsFor } from "../toolkit/advice.ts";
import { registerHandlers } from "./handlers.ts";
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
  registerHandlers(server, session);
  server.onerror = (error): void => log("debug", error.message.slice(0, 500));
  const closed = new Promise<void>((resolve) => server.onclose = resolve);
  const connected = server.connect(transport);
  // Before any await: the first read may have finished already, and the SDK would refuse a call that it brought.
  answerToolCalls(transport, server, session);
  await connected;
  await closed;
}
