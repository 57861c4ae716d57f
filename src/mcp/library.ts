// fencefs as part of someone else's MCP server.
import type { McpServer } from "@modelcontextprotocol/sdk/server/mcp";
import * as z from "zod";
import { defaultsFor, type Settings } from "../base/settings.ts";
import { listTools } from "../core/listing.ts";
import { Session } from "../host/session.ts";
import { type CallContext, callerOf } from "./caller.ts";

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
export function registerTools(server: McpServer, options: ToolsOptions): Registration {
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
    server.registerTool(
      name,
      {
        description,
        annotations,
        inputSchema: passThrough(inputSchema),
        outputSchema: outputSchema && passThrough(outputSchema),
      },
      (args: Record<string, unknown>, context: CallContext) =>
        session.call(name, args, callerOf(server.server, context)),
    );
  }
  const session = new Session(settings);
  return { close: () => session.close() };
}
