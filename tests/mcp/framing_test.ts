import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import * as fc from "fast-check";
import { readIncoming } from "../../src/mcp/incoming.ts";
import { LineSplitter } from "../../src/mcp/line_splitter.ts";
import { LineTransport } from "../../src/mcp/transport.ts";

Deno.test("lines come out the same wherever the chunks end", () => {
  const line = fc.string({ unit: fc.constantFrom("a", "€", "😀", "\r"), maxLength: 12 });
  const property = fc.property(fc.array(line, { minLength: 1 }), fc.integer({ min: 1, max: 40 }), (lines, step) => {
    const bytes = Buffer.from(lines.join("\n"));
    const splitter = new LineSplitter(20);
    const found = [];
    for (let at = 0; at < bytes.length; at += step) found.push(...splitter.push(bytes.subarray(at, at + step)));
    assert.deepEqual(
      [...found, splitter.take()].map((line) => line.size ?? line.toString()),
      lines.map((line) => Buffer.byteLength(line) > 20 ? Buffer.byteLength(line) : line),
    );
  });
  fc.assert(property, { seed: 1 });
});

Deno.test("a long line is answered under its own id, never one from its arguments", () => {
  const params = { id: 666, text: `${"x".repeat(5000)}","id":667}`, inner: { a: 1, id: 668 } };
  const refusal = (message) => {
    const [line] = new LineSplitter(3000).push(Buffer.from(`${JSON.stringify(message)}\r\n`));
    return readIncoming(line).refusals[0];
  };
  assert.equal(refusal({ jsonrpc: "2.0", id: 7, method: "tools/call", params }).id, 7);
  assert.equal(refusal({ method: "tools/call", params, id: 'a"b', jsonrpc: "2.0" }).id, 'a"b');
  assert.equal(refusal({ method: "tools/call", params }).id, null);
  assert.equal(refusal({ id: 7, result: params }).id, null);
  assert.match(refusal({ params, id: 7, method: "ping" }).error.message, /TOO_LARGE/);
});

Deno.test("messages stay whole and in order through short writes", async () => {
  const taken = [];
  const write = (bytes) => Promise.resolve(taken.push(...bytes.subarray(0, 3)) && Math.min(3, bytes.length));
  const transport = new LineTransport({}, { write });
  const messages = ["é€😀", "second"].map((method) => ({ jsonrpc: "2.0", method }));
  await Promise.all(messages.map((message) => transport.send(message)));
  assert.equal(Buffer.from(taken).toString(), messages.map((message) => `${JSON.stringify(message)}\n`).join(""));
});
