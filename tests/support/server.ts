// Starts the server under test and talks to it through the SDK's own client.
import assert from "node:assert/strict";
import { fileURLToPath } from "node:url";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { ElicitRequestSchema, ListRootsRequestSchema } from "@modelcontextprotocol/sdk/types.js";

export const PROJECT = fileURLToPath(new URL("../../", import.meta.url));

/** FENCEFS_COMMAND is a JSON array of words, or the path of one program. Without it the source runs. */
export function serverCommand() {
  const given = Deno.env.get("FENCEFS_COMMAND");
  if (given) return given.startsWith("[") ? JSON.parse(given) : [given];
  return [Deno.execPath(), "run", "-A", "--config", `${PROJECT}deno.json`, `${PROJECT}main.ts`];
}

/** The path of the compiled binary under test. Undefined for the source or a bundle. */
export function serverBinary() {
  const program = serverCommand().at(-1);
  return /\.[jt]s$/.test(program) ? undefined : program;
}

export class Server {
  stderr = "";

  /** `listRoots` and `elicit` answer the server's requests; giving one declares that capability. */
  static async start(args, { command = serverCommand(), env = {}, cwd, listRoots, elicit } = {}) {
    const server = new Server();
    server.transport = new StdioClientTransport({
      command: command[0],
      args: [...command.slice(1), ...args],
      env: { ...Deno.env.toObject(), ...env },
      cwd,
      stderr: "pipe",
    });
    server.transport.stderr.on("data", (chunk) => server.stderr += chunk);
    const capabilities = { ...listRoots && { roots: { listChanged: true } }, ...elicit && { elicitation: {} } };
    server.client = new Client({ name: "fencefs-tests", version: "1" }, { capabilities });
    server.ended = new Promise((resolve) => server.client.onclose = resolve);
    if (listRoots) server.client.setRequestHandler(ListRootsRequestSchema, listRoots);
    if (elicit) server.client.setRequestHandler(ElicitRequestSchema, ({ params }) => elicit(params));
    try {
      await server.client.connect(server.transport);
    } catch (error) {
      throw new Error(`the server did not start: ${server.stderr}`, { cause: error });
    }
    server.tools = (await server.client.listTools()).tools;
    return server;
  }

  /** `options` are the SDK's: `signal`, `onprogress`, `timeout`. */
  async call(name, args = {}, options = {}) {
    const result = await this.client.callTool({ name, arguments: args }, undefined, options);
    const text = result.content.map((block) => block.text ?? "").join("\n");
    const data = result.structuredContent;
    assert.ok(text.isWellFormed(), "the result holds half a character");
    const declared = this.tools.find((tool) => tool.name === name)?.outputSchema?.properties ?? {};
    for (const field of Object.keys(data ?? {})) assert.ok(field in declared, `${name} does not declare ${field}`);
    return { blocks: result.content, text, data, error: result.isError ? JSON.parse(text).error : undefined };
  }

  async ok(name, args, options) {
    const result = await this.call(name, args, options);
    assert.equal(result.error, undefined, `${name} failed: ${result.text.slice(0, 500)}`);
    return result;
  }

  async kill() {
    Deno.kill(this.transport.pid, "SIGKILL");
    await this.ended;
  }

  close() {
    return this.client.close();
  }
}
