import assert from "node:assert/strict";
import { VERSION } from "../../src/base/version.ts";
import { SERVER_FLAGS } from "../../src/cli/flags.ts";
import { NO_TERMINAL, runOnTerminal, runProgram } from "../support/program.ts";
import { scenario } from "../support/scenario.ts";

Deno.test("a wrong flag exits 2 with one line on stderr", () => {
  const { status, stdout, stderr } = runProgram(["--redonly", "."]);
  assert.deepEqual([status, stdout], [2, ""]);
  assert.match(stderr, /^fencefs: error: --redonly .* --readonly\?\n$/);
});

Deno.test("--version prints the version", () => {
  const { status, stdout } = runProgram(["--version"]);
  assert.deepEqual([status, stdout], [0, `fencefs ${VERSION}\n`]);
});

Deno.test("--help explains every flag and command", () => {
  const { status, stdout } = runProgram(["--help"]);
  assert.equal(status, 0);
  const text = stdout.replace(/\s+/g, " ");
  for (const { name, help } of SERVER_FLAGS) {
    if (help) assert.ok(text.includes(`--${name} `) && text.includes(help), name);
  }
  assert.match(stdout, /^ {2}call TOOL/m);
});

scenario("an ignored flag and a lack of folders are noted, unless the level is error", { start: false }, (t) => {
  const args = [`--backup-dir=${t.store}`, "--cache-ttl=3m"];
  const { status, stdout, stderr } = runProgram(args);
  assert.deepEqual([status, stdout], [0, ""]);
  assert.match(stderr, /--cache-ttl is ignored.*\n.*No folder was given/);
  assert.equal(runProgram([...args, "--log-level=error"]).stderr, "");
});

// Skipped where util-linux's `script` is not there to make a terminal.
scenario("a person at a terminal is told what the server waits for", { start: false, ignore: NO_TERMINAL }, (t) => {
  assert.match(runOnTerminal([`--backup-dir=${t.store}`, t.root], "\x04").stdout, /Waiting for an MCP client/);
});

scenario("a folder that does not exist, such as a misspelt command, is noted", { start: false }, (t) => {
  const { status, stderr } = runProgram(["lgo", `--backup-dir=${t.store}`], { cwd: t.root });
  assert.equal(status, 0);
  assert.match(stderr, /warn: The root .*lgo does not exist/);
});
