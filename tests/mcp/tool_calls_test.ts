import assert from "node:assert/strict";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { InMemoryTransport } from "@modelcontextprotocol/sdk/inMemory.js";
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { DEFAULT_SETTINGS } from "../../src/base/settings.ts";
import { runServer } from "../../src/mcp/server.ts";
import { answerToolCalls } from "../../src/mcp/tool_calls.ts";
import { LineTransport } from "../../src/mcp/transport.ts";

async function clientOf(call) {
  const server = new Server({ name: "host", version: "1" }, { capabilities: { tools: {} } });
  const client = new Client({ name: "client", version: "1" });
  const [serverEnd, clientEnd] = InMemoryTransport.createLinkedPair();
  await server.connect(serverEnd);
  answerToolCalls(serverEnd, { call }, () => server);
  await client.connect(clientEnd);
  return client;
}

Deno.test("progress reaches only a client that asked for it", async () => {
  const step = { progress: 1, total: 2, message: "half" };
  const client = await clientOf(async (_tool, _args, caller) => {
    await caller.progress?.(step);
    return { content: [{ type: "text", text: caller.progress ? "wanted" : "not wanted" }] };
  });
  const seen = [];
  await client.callTool({ name: "slow" }, undefined, { onprogress: (progress) => seen.push(progress) });
  assert.deepEqual(seen, [step]);
  assert.equal((await client.callTool({ name: "slow" })).content[0].text, "not wanted");
  await client.close();
});

Deno.test("a call that throws is answered, and one that is running when the client goes is cancelled", async () => {
  const running = Promise.withResolvers();
  const client = await clientOf((tool, _args, { signal }) => {
    if (tool === "broken") throw new Error("a bug");
    running.resolve(signal);
    return new Promise(() => {});
  });
  await assert.rejects(client.callTool({ name: "broken" }), { code: -32603, message: /a bug/ });
  client.callTool({ name: "endless" }).catch(() => {});
  const signal = await running.promise;
  assert.equal(signal.aborted, false);
  await client.close();
  assert.equal(signal.aborted, true);
});

Deno.test("a call that the very first read brings at once is answered, and only once", async () => {
  const result = { content: [] };
  const session = { settings: DEFAULT_SETTINGS, roots: {}, call: () => Promise.resolve(result) };
  const unread = ['{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"help"}}\n'];
  const read = (buffer) =>
    Promise.resolve(unread[0] ? new TextEncoder().encodeInto(unread.pop(), buffer).written : null);
  const answers = [];
  const write = (bytes) => Promise.resolve(answers.push(JSON.parse(new TextDecoder().decode(bytes))) && bytes.length);
  await runServer(session, new LineTransport({ read }, { write }));
  assert.deepEqual(answers, [{ jsonrpc: "2.0", id: 1, result }]);
});
