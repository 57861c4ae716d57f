import assert from "node:assert/strict";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { InMemoryTransport } from "@modelcontextprotocol/sdk/inMemory.js";
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { registerHandlers } from "../../src/mcp/handlers.ts";

Deno.test("progress reaches a client that asked for it, on any transport", async () => {
  const step = { progress: 1, total: 2, message: "half" };
  const call = async (_tool, _args, caller) => {
    await caller.progress?.(step);
    return { content: [{ type: "text", text: caller.progress ? "wanted" : "not wanted" }] };
  };
  const server = new Server({ name: "host", version: "1" }, { capabilities: { tools: {} } });
  registerHandlers(server, { call, roots: { refresh() {} } });
  const client = new Client({ name: "client", version: "1" });
  const [serverEnd, clientEnd] = InMemoryTransport.createLinkedPair();
  await server.connect(serverEnd);
  await client.connect(clientEnd);

  const seen = [];
  await client.callTool({ name: "slow" }, undefined, { onprogress: (progress) => seen.push(progress) });
  assert.deepEqual(seen, [step]);
  assert.equal((await client.callTool({ name: "slow" })).content[0].text, "not wanted");
  await client.close();
});
