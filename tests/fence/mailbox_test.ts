import assert from "node:assert/strict";
import * as fc from "fast-check";
import { createBoxes, Mailbox } from "../../src/mailbox.ts";

const ECHO = `
  import { Mailbox } from "${import.meta.resolve("../../src/mailbox.ts")}";
  self.onmessage = ({ data: boxes, ports: [port] }) => {
    const mailbox = new Mailbox(port, boxes, { patienceMs: () => 20, awakeMs: 0 });
    mailbox.onmessage = ({ data }) => mailbox.postMessage(data);
  };`;

/** A thread that sends back whatever it gets. `byPort` counts what this side could not put in the box. */
function startEcho() {
  const worker = new Worker(`data:text/javascript,${encodeURIComponent(ECHO)}`, { type: "module" });
  const { port1, port2 } = new MessageChannel();
  const [ours, theirs] = createBoxes();
  worker.postMessage([theirs, ours], [port2]);
  const echo = { byPort: 0, [Symbol.dispose]: () => (worker.terminate(), port1.close()) };
  const counting = {
    set onmessage(handler) {
      port1.onmessage = handler;
    },
    postMessage: (message) => (echo.byPort++, port1.postMessage(message)),
  };
  const mailbox = new Mailbox(counting, [ours, theirs], { patienceMs: () => 2, awakeMs: 0.1 });
  echo.exchange = (messages) =>
    new Promise((resolve) => {
      const received = [];
      mailbox.onmessage = ({ data }) => received.push(data) === messages.length && resolve(received);
      for (const message of messages) mailbox.postMessage(message);
    });
  return echo;
}

Deno.test("messages arrive whole, once and in order, whichever way each goes", async () => {
  const awkward = ["\ud800", "é€😀\0", "x".repeat(2 ** 20), NaN, -Infinity, [undefined], Uint8Array.of(1), new Date(0)];
  const value = fc.oneof(fc.string(), fc.integer(), fc.array(fc.boolean()), fc.constantFrom(null, ...awkward));
  using echo = startEcho();
  let sent = 0;
  const property = fc.asyncProperty(fc.array(value, { minLength: 1, maxLength: 4 }), async (values) => {
    const messages = values.map((value) => ({ id: sent++, value: structuredClone(value) }));
    assert.deepEqual(await echo.exchange(messages), messages);
  });
  await fc.assert(property, { seed: 4, numRuns: 500, endOnFailure: true });
  assert.ok(echo.byPort > 0 && echo.byPort < sent, `${echo.byPort} of ${sent} went by port, so one way is untested`);
});
