// fencefs as part of someone else's MCP server.
import * as z from "zod";
import { defaultsFor, type Settings } from "../base/settings.ts";
import { listTools } from "../core/listing.ts";
import { Session } from "../host/session.ts";
import type { ClientCall } from "./client_call.ts";
import { callerOf, type HandshakeServer } from "./handshake_era.ts";
import { revisionOf, StatelessCalls } from "./stateless_era.ts";

/** The `McpServer` of either major version of the SDK, described so that neither needs to be installed. */
export interface ToolServer {
  server: object;
  registerTool(name: string, config: never, handler: never): unknown;
}

type Fields = Record<string, unknown>;

/** What version 1 of the SDK gives a tool's handler. */
interface ContextV1 extends Pick<ClientCall, "signal"> {
  requestId: ClientCall["id"];
  _meta?: Fields;
  sendNotification: ClientCall["notify"];
}

/** What version 2 gives. It moves the keys of revision 2026-07-28 from `_meta` to `envelope`. */
interface ContextV2 {
  mcpReq: Pick<ClientCall, "id" | "signal" | "notify" | "inputResponses"> & {
    _meta?: Fields;
    envelope?: Fields;
    requestState(): unknown;
  };
}

export interface ToolsOptions {
  /** Read-write folders. The first is the workspace. */
  roots: string[];
  /** Gitignore-style patterns for what is listed but cannot be read or changed. */
  deny?: string[];
  readonly?: boolean;
  profile?: Settings["profile"];
  /** Where history and trash are kept. Default: the per-user state folder. */
  backupDir?: string;
}

export interface Registration {
  /** Lets running calls finish, then ends the Workers, which would keep the process alive. */
  close(): Promise<void>;
}

// Strict, because a misspelled `readonly` or `deny` would silently grant more.
const OPTIONS = z.strictObject({
  roots: z.array(z.string().min(1)).min(1),
  deny: z.array(z.string().regex(/^[^!#\s]/, "A pattern is not empty and starts with neither ! nor #")).default([]),
  readonly: z.boolean().default(false),
  profile: z.enum(["ultra", "strict", "reference"]).default("ultra"),
  backupDir: z.string().min(1).optional(),
});

/**
 * Adds the tools beside the server's own, with the same policy and scoped Worker as the program. There is no Landlock,
 * and the process keeps its permissions. It needs Deno's `--unstable-worker-options`.
 * @throws TypeError for wrong options, and the SDK's error if the server has a tool of one of these names.
 */
export function registerTools(server: ToolServer, options: ToolsOptions): Registration {
  const parsed = OPTIONS.safeParse(options);
  if (!parsed.success) throw new TypeError(`registerTools: ${z.prettifyError(parsed.error)}`);
  const { roots, deny, profile, ...others } = parsed.data;
  const settings: Settings = {
    ...defaultsFor(profile),
    ...others,
    roots: roots.map((path) => ({ path, access: "write" })),
    rules: deny.map((pattern) => ({ pattern, level: "protected" })),
    rootsMode: "ignore",
    embedded: true,
  };
  // The SDK lists each schema as it is given here, and lets every value through to the core's lenient parsing.
  const passThrough = (schema: object): z.ZodObject =>
    z.looseObject({}).meta({ ...schema, additionalProperties: true });
  for (const { name, description, inputSchema, outputSchema, annotations } of listTools(settings)) {
    const config = {
      description,
      annotations,
      inputSchema: passThrough(inputSchema),
      outputSchema: outputSchema && passThrough(outputSchema),
    };
    const handler = (args: Fields, context: ContextV1 | ContextV2): Promise<object> => {
      const call = { tool: name, args, ...readContext(context) };
      if (revisionOf(call) !== undefined && "mcpReq" in context) return stateless.answer(call);
      return session.call(name, args, callerOf(server.server as HandshakeServer, call));
    };
    server.registerTool(name, config as never, handler as never);
  }
  const session = new Session(settings);
  const stateless = new StatelessCalls(session);
  return {
    close(): Promise<void> {
      stateless.close();
      return session.close();
    },
  };
}

function readContext(context: ContextV1 | ContextV2): Omit<ClientCall, "tool" | "args"> {
  if (!("mcpReq" in context)) {
    return { id: context.requestId, signal: context.signal, meta: context._meta, notify: context.sendNotification };
  }
  const { id, signal, notify, inputResponses, requestState, _meta, envelope } = context.mcpReq;
  return { id, signal, notify, inputResponses, requestState: requestState(), meta: { ..._meta, ...envelope } };
}
