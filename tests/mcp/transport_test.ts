import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import { Wire } from "../support/program.ts";
import { scenario } from "../support/scenario.ts";
import { latin1 } from "../support/tree.ts";

const options = { files: { "a.txt": "one\n" }, start: false };
const errorOf = ({ result }) => JSON.parse(result.content[0].text).error;
const isQuestion = ({ method }) => method === "elicitation/create";

scenario("each kind of bad line gets an answer, and the connection lives", options, async (t) => {
  await using wire = await new Wire(t).initialize();
  for (
    const [line, id, code] of [
      ["{not json", null, -32700],
      ['{"jsonrpc":"2.0","id":1,"method":"caf\xe9"}', 1, -32700],
      ['{"jsonrpc":"2.0","id":9,"method":"tools/call","params":{"name":', 9, -32700],
      ['{"jsonrpc":"2.0","id":9,"result":{', null, -32700],
      ['[{"jsonrpc":"2.0","id":10,"method":"ping"}]', 10, -32600],
      ["null", null, -32600],
      ["[]", null, -32600],
      ['{"id":5,"hello":1}', 5, -32600],
      ['{"jsonrpc":"2.0","id":"x","method":"tools/call"}', "x", -32602],
      ['{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"help","arguments":[]}}', 2, -32602],
      ['{"jsonrpc":"2.0","id":3,"method":"tools/call","params":7}', 3, -32602],
      ['{"id":4,"method":"tools/call","params":{"name":"help"}}', 4, -32600],
      ['{"jsonrpc":"2.0","id":6,"method":"no/such"}', 6, -32601],
    ]
  ) {
    wire.write(latin1(`${line}\n`));
    const answer = await wire.next();
    assert.deepEqual([answer.id, answer.error.code], [id, code], line);
  }
  wire.write(
    '\n\r\n{"jsonrpc":"2.0","id":null,"error":{}}\n{"jsonrpc":"2.0","id":7,"method":"ping","params":null}\r\n',
  );
  assert.deepEqual(await wire.next(), { jsonrpc: "2.0", id: 7, result: {} });
  wire.call(8, "list_directory", null);
  assert.match((await wire.next()).result.content[0].text, /a\.txt/);
});

scenario("a message over 100 MB is TOO_LARGE, and the next one works", {}, async (t) => {
  await t.refused("write_file", { path: "big", content: "x".repeat(101 * 1024 ** 2) }, "TOO_LARGE");
  await t.ok("write_file", { path: "big", content: "€".repeat(1024 ** 2) });
  assert.ok(t.read("big") === "€".repeat(1024 ** 2));
});

scenario("requests in flight are answered before the exit at the end of input", options, async (t) => {
  await using wire = await new Wire(t).initialize();
  wire.call(1, "write_file", { path: "b.txt", content: "b" });
  wire.child.stdin.end('{"jsonrpc":"2.0","id":2,"method":"tools/list"}');
  assert.deepEqual([(await wire.next()).id, (await wire.next()).id].sort(), [1, 2]);
  assert.equal(await wire.exitCode, 0);
  t.holds("b.txt", "b");
});

scenario("a call sent in one piece with the handshake waits for the client's roots", options, async (t) => {
  t.write({ "theirs/a.txt": "two\n" });
  await using wire = new Wire(t, ["--roots-mode=replace"]);
  const params = {
    protocolVersion: "2025-06-18",
    capabilities: { roots: {} },
    clientInfo: { name: "w", version: "1" },
  };
  const call = { id: 1, method: "tools/call", params: { name: "read_file", arguments: { path: "a.txt" } } };
  const messages = [{ id: 0, method: "initialize", params }, call];
  wire.write(messages.map((message) => `${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`).join(""));
  const { id } = await wire.next(({ method }) => method === "roots/list");
  wire.send({ id, result: { roots: [{ uri: pathToFileURL(t.at("theirs")).href }] } });
  assert.equal((await wire.next(({ result }) => result?.content)).result.content[0].text, "two\n");
});

scenario("an open question does not hold up the exit", options, async (t) => {
  await using wire = await new Wire(t, ["--confirm=writes"]).initialize({ elicitation: {} });
  wire.call(1, "write_file", { path: "b.txt", content: "b" });
  await wire.next(isQuestion);
  wire.child.stdin.end();
  assert.equal(errorOf(await wire.next()).code, "APPROVAL_REQUIRED");
  assert.equal(await wire.exitCode, 0);
  t.unchanged();
});

scenario("cancelling a call withdraws its question", options, async (t) => {
  await using wire = await new Wire(t, ["--confirm=writes"]).initialize({ elicitation: {} });
  wire.call(1, "write_file", { path: "b.txt", content: "b" });
  const question = await wire.next(isQuestion);
  assert.notEqual(question.id, 0);
  wire.send({ method: "notifications/cancelled", params: { requestId: 1 } });
  assert.equal((await wire.next()).params.requestId, question.id);
  wire.send({ id: question.id, result: { action: "accept" } });
  wire.child.stdin.end();
  assert.equal(await wire.exitCode, 0);
  t.unchanged();
});

scenario("a client that stops reading ends the server cleanly", options, async (t) => {
  await using wire = await new Wire(t).initialize();
  wire.child.stdout.destroy();
  await new Promise((resolve) => wire.child.stdout.on("close", resolve));
  wire.send({ id: 1, method: "ping" });
  assert.equal(await wire.exitCode, 0);
});

// Skipped on Windows, which has no SIGTERM.
scenario("SIGTERM ends the server cleanly", { ...options, ignore: Deno.build.os === "windows" }, async (t) => {
  await using wire = await new Wire(t).initialize();
  Deno.kill(wire.child.pid, "SIGTERM");
  assert.equal(await wire.exitCode, 0);
});

scenario("arguments nested too deeply to cross threads are refused, and the next call works", options, async (t) => {
  await using wire = await new Wire(t).initialize();
  for (const depth of [100_000, 3500]) {
    const args = `{"path":${'{"a":'.repeat(depth)}1${"}".repeat(depth)}}`;
    wire.write(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"read_file","arguments":${args}}}\n`);
    assert.equal(errorOf(await wire.next()).code, "VALIDATION");
  }
  wire.call(2, "read_file", { path: "a.txt" });
  assert.equal((await wire.next()).result.content[0].text, "one\n");
});
