// How a failure that has no code yet gets one. The core runs on this thread, so that a test can break it.
import assert from "node:assert/strict";
import { DatabaseSync } from "node:sqlite";
import { ToolError } from "../../src/base/errors.ts";
import { Rpc } from "../../src/threads/rpc.ts";
import { openCore } from "../journal/crash/support/core.ts";
import { scenario } from "../support/scenario.ts";

const options = { start: false, files: { "a.txt": "a\n" } };

/** Calls a tool while the broker's `git` does `fail`, on the far side of a port. Gives the error and the log. */
async function failingCall(t, fail) {
  const { port1, port2 } = new MessageChannel();
  new Rpc(port1, { git: fail });
  const { git } = new Rpc(port2).remote;
  await using core = openCore({ roots: [t.root], store: t.store, settings: { readonly: true } }, { git });
  const lines = [];
  Deno.stderr.write = (bytes) => (lines.push(new TextDecoder().decode(bytes)), Promise.resolve(bytes.length));
  try {
    return { ...await core.call("git", { action: "status" }), lines };
  } finally {
    delete Deno.stderr.write;
    port1.close();
  }
}

scenario("a bug is INTERNAL, and the log alone has its stack and its cause", options, async (t) => {
  const { error, lines } = await failingCall(t, function brokenOnPurpose() {
    throw new TypeError("x is not a function", { cause: new RangeError("the root cause") });
  });
  assert.deepEqual([error.code, error.message, error.retryable], ["INTERNAL", "x is not a function", false]);
  assert.equal(lines.length, 1);
  assert.match(lines[0], /TypeError: x is not a function +at .*brokenOnPurpose .*errors_test\.ts.*the root cause/);
  assert.doesNotMatch(JSON.stringify(error), /errors_test|root cause/);
});

scenario("a failure of the OS or of SQLite is IO, a refusal keeps its code, and none is logged", options, async (t) => {
  const failures = [
    ["IO", () => Deno.readFileSync(t.root)],
    ["IO", () => new DatabaseSync(t.at("no/such/folder.db"))],
    ["NOT_FOUND", () => Deno.readFileSync(t.at("missing"))],
    ["CONFLICT", () => Promise.reject(new ToolError("CONFLICT", "It differs.", "Look again."))],
  ];
  for (const [code, fail] of failures) {
    const { error, lines } = await failingCall(t, fail);
    assert.deepEqual([error.code, lines], [code, []]);
  }
});

scenario("a cancelled call is CANCELLED, and changes nothing", options, async (t) => {
  await using core = openCore({ roots: [t.root], store: t.store });
  const calls = [
    ["write_file", { path: "a.txt", content: "b\n" }],
    ["read_file", { paths: ["a.txt", "missing"] }],
    ["get_file_info", { paths: [".", "a.txt"], detail: "full" }],
    ["bash", { command: "echo b > a.txt" }],
  ];
  for (const call of calls) {
    const reply = core.call(...call);
    await core.cancelAll();
    assert.equal((await reply).error?.code, "CANCELLED", call[0]);
  }
  t.unchanged();
});
