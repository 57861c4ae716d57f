import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { run, stopPrograms } from "../../src/broker/programs/run.ts";

const evaluate = (code, options) =>
  run({ program: Deno.execPath(), args: ["eval", code], timeLimitMs: 60_000, outputLimit: 1000, ...options });
const FOR_EVER = "setInterval(() => {}, 1000)";

Deno.test("a program gets its input and none of our variables", async () => {
  Deno.env.set("FENCEFS_OURS", "1");
  const code =
    "console.log(await new Response(Deno.stdin.readable).text(), Deno.env.has('FENCEFS_OURS')); Deno.exit(3)";
  assert.deepEqual(await evaluate(code, { stdin: "é" }), {
    code: 3,
    stdout: "é false\n",
    stdoutBytes: Buffer.from("é false\n"),
    stderr: "",
    stopped: undefined,
  });
});

Deno.test("a program is killed at its time limit, at its output limit, and on closing", async () => {
  assert.equal((await evaluate(FOR_EVER, { timeLimitMs: 50 })).stopped, "time");
  const { stopped, stdout } = await evaluate(`console.log("x".repeat(5000)); ${FOR_EVER}`);
  assert.deepEqual([stopped, stdout.length], ["output", 1000]);
  const running = evaluate(FOR_EVER);
  stopPrograms();
  assert.equal((await running).stopped, "closing");
});
