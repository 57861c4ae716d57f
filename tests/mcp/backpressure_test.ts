import assert from "node:assert/strict";
import { once } from "node:events";
import fs from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { LIMITS } from "../../src/base/limits.ts";
import { LineTransport } from "../../src/mcp/transport.ts";
import { tryLock } from "../../src/disk/changing/lock.ts";
import { Wire } from "../support/program.ts";
import { scenario } from "../support/scenario.ts";

const files = { "a.txt": "one\n", "page.txt": `${"x".repeat(99)}\n`.repeat(300) };
const MANY = LIMITS.callsAtOnce.value * 2;
const numbers = (count) => Array.from({ length: count }, (_, n) => n + 1);

scenario("changes that wait send progress, let reads pass, and keep their order", { files }, async (t) => {
  await t.ok("write_file", { path: "log", content: "0" });
  const storeLock = tryLock({ real: `${t.store}/lock` }, "exclusive");
  const reports = numbers(MANY).map(() => Promise.withResolvers());
  const appends = numbers(MANY).map((n) =>
    t.ok("write_file", { path: "log", content: `,${n}`, mode: "append" }, { onprogress: reports[n - 1].resolve })
  );
  await Promise.all(reports.map(({ promise }) => promise));
  assert.equal((await t.ok("read_file", { path: "log" })).data.content, "0");
  storeLock[Symbol.dispose]();
  await Promise.all(appends);
  t.holds("log", `0,${numbers(MANY)}`);
});

scenario("calls that wait for approval hold no slot", { files, start: false }, async (t) => {
  const allAsked = Promise.withResolvers();
  let asked = 0;
  const elicit = () => {
    if (++asked === MANY) allAsked.resolve({ action: "accept", content: {} });
    return allAsked.promise;
  };
  await t.start({ roots: [], flags: [`--ask-root=${t.root}`], elicit });
  await Promise.all(numbers(MANY).map((n) => t.ok("write_file", { path: `f${n}`, content: "x" })));
  t.holds(`f${MANY}`, "x");
});

scenario("no call starts while the client reads nothing, and a cancellation gets through", {
  files,
  start: false,
}, async (t) => {
  await using wire = await new Wire(t).initialize();
  wire.call("warm", "write_file", { path: "warm", content: "x" });
  await wire.next();
  wire.child.stdout.pause();
  for (const id of numbers(100)) wire.call(id, "read_file", { path: "page.txt" });
  await sleep(2000);
  for (const id of ["cancelled", "kept"]) wire.call(id, "write_file", { path: id, content: "x" });
  await sleep(500);
  assert.deepEqual([t.exists("cancelled"), t.exists("kept")], [false, false]);
  wire.send({ method: "notifications/cancelled", params: { requestId: "cancelled" } });
  await sleep(200);
  wire.child.stdout.resume();
  const answered = new Set();
  while (answered.size < 101) answered.add((await wire.next()).id);
  assert.deepEqual([t.exists("cancelled"), t.exists("kept")], [false, true]);
});

Deno.test("input pauses while output is backed up, and goes on afterwards", async () => {
  const line = new TextEncoder().encode(`{"jsonrpc":"2.0","method":"${"x".repeat(100_000)}"}\n`);
  const clientReads = Promise.withResolvers();
  let reads = 0;
  const transport = new LineTransport(
    { read: (buffer) => Promise.resolve(++reads > 100 ? null : (buffer.set(line), line.length)) },
    { write: (bytes) => clientReads.promise.then(() => bytes.length) },
  );
  const closed = new Promise((resolve) => transport.onclose = resolve);
  transport.send({ jsonrpc: "2.0", id: 1, result: { text: "x".repeat(LIMITS.unreadOutput.value) } });
  await transport.start();
  await sleep(0);
  assert.ok(reads < 20, `${reads} reads`);
  clientReads.resolve();
  await closed;
  assert.equal(reads, 101);
});

scenario("log lines that nobody reads are dropped and counted", { files, start: false }, async (t) => {
  await using wire = await new Wire(t, ["--log-level=debug"], { stderr: "pipe" }).initialize();
  // Each is refused, and logged with its long name.
  for (const id of numbers(200)) wire.call(id, "x".repeat(10_000), {});
  for (const _ of numbers(200)) await wire.next();
  wire.call("change", "write_file", { path: "b.txt", content: "b" });
  await wire.next();
  assert.equal(fs.readFileSync(t.at("b.txt"), "utf8"), "b");
  let said = "";
  wire.child.stderr.on("data", (chunk) => said += chunk);
  while (!/dropped while stderr was full: [1-9]/.test(said)) await once(wire.child.stderr, "data");
});
