// What the SDK answers and asks for a session: the catalog, and the client's roots.
import type { Server } from "@modelcontextprotocol/sdk/server";
// @ts-types="@modelcontextprotocol/sdk/types"
import {
  ListToolsRequestSchema,
  ResultSchema,
  RootsListChangedNotificationSchema,
} from "@modelcontextprotocol/sdk/types.js";
import { log } from "../base/log.ts";
import type { Session } from "../host/session.ts";
import { LONG_TIMEOUT } from "./caller.ts";

/** A file URL, or the absolute path that some clients send in its place. */
const LOCAL_ROOT = /^(file:\/|[/\\]|[a-z]:[/\\])/i;

/** Call it before the server connects. The server must declare the `tools` capability. */
export function registerHandlers(server: Server, session: Session): void {
  server.setRequestHandler(ListToolsRequestSchema, async () => ({ tools: await session.listTools() }));
  session.roots.askClient = () => clientRoots(server);
  server.setNotificationHandler(RootsListChangedNotificationSchema, () => session.roots.refresh());
  server.oninitialized = (): void => session.roots.refresh();
}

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
