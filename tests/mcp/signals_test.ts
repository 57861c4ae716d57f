import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { Wire } from "../support/program.ts";
import { scenario } from "../support/scenario.ts";
import { serverCommand } from "../support/server.ts";
import { manyFiles, whenFolder } from "../support/tree.ts";

const options = { files: manyFiles(500, "foo\n"), start: false, posix: "signals between processes" };
const REPLACE = { path: ".", find: "foo", replace: "bar", max_files: 5000 };
const replaceBegun = (t) => whenFolder(t.root, () => t.read("0001.txt") === "bar\n");

function startCommand(t, ...args) {
  const [program, ...words] = serverCommand();
  const child = spawn(program, [...words, ...args, `--backup-dir=${t.store}`], { cwd: t.root });
  let stderr = "";
  child.stderr.on("data", (chunk) => stderr += chunk);
  return { child, ended: once(child, "close").then(([code]) => ({ code, stderr })) };
}

for (const [signal, exitCode] of Object.entries({ SIGHUP: 129, SIGINT: 130, SIGTERM: 143 })) {
  scenario(`${signal}, even twice, rolls a server's change back and drops those behind it`, options, async (t) => {
    await using wire = await new Wire(t).initialize();
    wire.call(1, "project_replace", REPLACE);
    wire.call(2, "write_file", { path: "later.txt", content: "x" });
    await replaceBegun(t);
    Deno.kill(wire.child.pid, signal);
    Deno.kill(wire.child.pid, signal);
    assert.equal(await wire.exitCode, 0);
    t.unchanged();
  });

  scenario(`${signal} rolls a command's change back`, options, async (t) => {
    const { child, ended } = startCommand(t, "call", "project_replace", JSON.stringify(REPLACE));
    await replaceBegun(t);
    Deno.kill(child.pid, signal);
    const { code, stderr } = await ended;
    assert.equal(code, exitCode);
    assert.match(stderr, /cancelled/);
    t.unchanged();
  });
}

scenario("Ctrl-C during undo leaves the change whole", options, async (t) => {
  await t.start();
  await t.ok("project_replace", REPLACE);
  const replaced = t.snapshot();
  const { child, ended } = startCommand(t, "undo");
  await whenFolder(t.root, () => t.read("0001.txt") === "foo\n" || t.read("0498.txt") === "foo\n");
  Deno.kill(child.pid, "SIGINT");
  assert.equal((await ended).code, 130);
  assert.deepEqual(t.snapshot(), replaced);
});

scenario("a signal does not wait for an approval", { ...options, files: {} }, async (t) => {
  await using wire = await new Wire(t, ["--confirm=writes"]).initialize({ elicitation: {} });
  wire.call(1, "write_file", { path: "a.txt", content: "x" });
  await wire.next(({ method }) => method === "elicitation/create");
  Deno.kill(wire.child.pid, "SIGTERM");
  assert.equal(await wire.exitCode, 0);
  t.unchanged();
});
