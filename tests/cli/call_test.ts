import assert from "node:assert/strict";
import { NO_TERMINAL, runOnTerminal, runProgram } from "../support/program.ts";
import { OUTSIDE_TEXT, scenario } from "../support/scenario.ts";

const options = { files: { "a.txt": "one\ntwo" }, start: false };
const call = (t, ...args) => runProgram(["call", `--backup-dir=${t.store}`, ...args], { cwd: t.root });

scenario("call prints a read's body alone on stdout", options, (t) => {
  const { status, stdout, stderr } = call(t, "read_file", "path=a.txt");
  assert.deepEqual([status, stdout], [0, "one\ntwo"]);
  assert.match(stderr, /[0-9a-f]{16}/);
  assert.equal(call(t, "read_file", '{"path":"a.txt"}', "head=1").stdout, "one\n");
});

scenario("call changes a file, and a later call undoes it", options, (t) => {
  assert.equal(call(t, "edit_file", "path=a.txt", "old_text=two", "new_text=x=2").status, 0);
  t.holds("a.txt", "one\nx=2");
  assert.equal(call(t, "backup", "action=undo_last").status, 0);
  t.unchanged();
});

scenario("call stays in the current folder, or in --root", options, (t) => {
  const { status, stdout, stderr } = call(t, "read_file", "path=../outside/private.txt");
  assert.deepEqual([status, stdout], [1, ""]);
  assert.match(stderr, /^NOT_ALLOWED: /m);
  assert.equal(call(t, "read_file", "path=private.txt", "--root", t.outside).stdout, OUTSIDE_TEXT);
});

scenario("call obeys the server's flags", options, (t) => {
  assert.match(call(t, "write_file", "path=b", "content=x", "--readonly").stderr, /^READONLY/m);
  assert.match(call(t, "write_file", "path=b", "content=x", "--confirm=writes").stderr, /^APPROVAL_REQUIRED/m);
  t.unchanged();
});

scenario("call exits 2 on words that it cannot read", options, (t) => {
  for (
    const [args, pattern] of [[[], /tool's name/], [["read_file", "a.txt"], /path=a\.txt/], [
      ["read_file", "{a"],
      /not JSON/,
    ]]
  ) {
    const { status, stderr } = call(t, ...args);
    assert.equal(status, 2);
    assert.match(stderr, pattern);
  }
});

// Skipped where util-linux's `script` is not there to make a terminal.
scenario("call asks for approval on a terminal", { ...options, ignore: NO_TERMINAL }, (t) => {
  const args = [
    "call",
    "write_file",
    "path=b",
    "content=new",
    "--confirm=writes",
    "--root",
    t.root,
    "--backup-dir",
    t.store,
  ];
  assert.match(runOnTerminal(args, "\n").stdout, /\+new[^]*\[y\/N\][^]*APPROVAL_DENIED/);
  t.unchanged();
  assert.equal(runOnTerminal(args, "y\n").status, 0);
  t.holds("b", "new");
});
