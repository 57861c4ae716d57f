import assert from "node:assert/strict";
import { NO_TERMINAL, runOnTerminal, runProgram } from "../support/program.ts";
import { scenario } from "../support/scenario.ts";

const files = { "a.txt": "one\ntwo\n", "sub/b.txt": "b\n" };
const run = (t, ...args) => runProgram([...args, `--backup-dir=${t.store}`], { cwd: t.root });
const edit = async (t, old_text, new_text) =>
  (await t.ok("edit_file", { path: "a.txt", old_text, new_text })).data.backup_id;

scenario("log lists an agent's changes, newest first, and names the store", { files }, async (t) => {
  const first = await edit(t, "one", "1");
  const second = (await t.ok("write_file", { path: "sub/b.txt", content: "c\n" })).data.backup_id;
  const { stdout } = run(t, "log", "--profile=strict", "--disable-tools=backup", "--output=text");
  assert.match(
    stdout,
    new RegExp(`^${second} .* fencefs-tests +write_file +\\+1 -1 +sub.b.txt\n${first} .* edit_file .* a.txt\n`),
  );
  assert.ok(stdout.includes(`Store: ${t.store}`));
  assert.match(run(t, "log", "--limit=1").stdout, /1 older not shown/);
  const { store, changes } = JSON.parse(run(t, "log", "--json", "--root=sub").stdout);
  assert.deepEqual([store, changes.map(({ backup_id }) => backup_id)], [t.store, [second]]);
});

scenario("undo takes the newest change, or goes back to before a named one", { files }, async (t) => {
  const first = await edit(t, "one", "1");
  await edit(t, "two", "2");
  await edit(t, "2", "3");
  assert.match(run(t, "undo", "--dry-run").stdout, /^Dry run[^]*^-3\n\+2$/m);
  t.holds("a.txt", "1\n3\n");
  assert.match(run(t, "undo").stdout, /^Undid b/);
  t.holds("a.txt", "1\n2\n");
  const [, way] = /fencefs revert (b\d+)/.exec(run(t, "undo", first).stdout);
  t.unchanged();
  assert.equal(run(t, "revert", way).status, 0);
  t.holds("a.txt", "1\n2\n");
});

scenario("undo spares an outside edit until --force, and hints in flags", { files }, async (t) => {
  await edit(t, "one", "1");
  t.write({ "a.txt": "mine\n" });
  const { status, stderr } = run(t, "undo");
  assert.equal(status, 1);
  assert.match(stderr, /^CONFLICT: [^]*fencefs undo --force --dry-run --backup-dir/m);
  assert.doesNotMatch(stderr, /force: true|backup compare/);
  t.holds("a.txt", "mine\n");
  assert.equal(run(t, "undo", "--force").status, 0);
  t.unchanged();
});

scenario("trash lists what was deleted, and undo restores an entry", { files }, async (t) => {
  const { sd_id } = (await t.ok("delete_file", { path: "sub" })).data;
  assert.match(run(t, "trash").stdout, new RegExp(`^${sd_id} .* sub/$`, "m"));
  assert.equal(run(t, "undo", sd_id).status, 0);
  t.holds("sub/b.txt", "b\n");
});

scenario("a wrong id points to the command that lists the right ones", { files, start: false }, (t) => {
  assert.match(run(t, "show", "b99").stderr, /^NOT_FOUND[^]*fencefs log/m);
  assert.match(JSON.parse(run(t, "undo", "sd-0", "--json").stdout).error.hint, /fencefs trash/);
  assert.match(run(t, "undo").stderr, /nothing to undo[^]*fencefs log/);
  assert.deepEqual([run(t, "show").status, run(t, "undo", "b1", "b2").status], [2, 2]);
});

scenario("show prints a file's control characters as symbols", { files }, async (t) => {
  const id = await edit(t, "two", "a long enough line of text \x1b[2J\u009b\u202e");
  const { stdout } = run(t, "show", id);
  assert.ok(stdout.includes("-two\n+a long enough line of text ␛[2J\\u009b\\u202e\n"), stdout);
  const json = run(t, "show", id, "--json").stdout;
  assert.doesNotMatch(json, /[^\P{Cc}\n]|\u202e/u);
  assert.ok(JSON.parse(json).diff.includes("\x1b[2J\u009b\u202e"));
});

scenario("show colours a diff on a terminal, unless NO_COLOR is set", { files, ignore: NO_TERMINAL }, async (t) => {
  const args = ["show", await edit(t, "two", "2"), `--root=${t.root}`, `--backup-dir=${t.store}`];
  const env = { ...Deno.env.toObject(), NO_COLOR: "" };
  assert.ok(runOnTerminal(args, "", env).stdout.includes("\x1b[31m-two\x1b[39m"));
  assert.match(runOnTerminal(args, "", { ...env, NO_COLOR: "1" }).stdout, /^-two\r?$/m);
});
