import assert from "node:assert/strict";
import fs from "node:fs";
import { scenario } from "../support/scenario.ts";
import { FOLDER, link, PIPE, snapshot } from "../support/tree.ts";

const move = (source_path, dest_path, more = {}) => ["move_file", { source_path, dest_path, ...more }];
const copy = (source_path, dest_path, more = {}) => ["copy_file", { source_path, dest_path, ...more }];
const undo = (t, more = {}) => t.ok("backup", { action: "undo_last", ...more });

scenario("a move makes parents, and its undo removes them", { files: { "d/a.txt": "a" } }, async (t) => {
  const { data } = await t.ok(...move("d", "x/y/d"));
  assert.deepEqual([data.path, data.from], ["x/y/d", "d"]);
  t.holds("x/y/d/a.txt", "a");
  await undo(t);
  t.unchanged();
});

scenario("overwrite sends the old destination to the trash", { files: { a: "new", b: "old" } }, async (t) => {
  await t.refused(...copy("a", "b"), "EXISTS");
  const { files } = (await t.ok(...move("a", "b", { overwrite: true }))).data;
  await t.ok(...move("b", "c"));
  await t.ok("backup", { action: "restore_trash", sd_id: files[0].sd_id });
  t.holds("b", "old");
  t.holds("c", "new");
});

scenario("a move or copy that makes no sense is refused", { files: { "d/a": "1", f: "2" } }, async (t) => {
  for (const call of [move, copy]) {
    await t.refused(...call("d", "d/inner"), "VALIDATION");
    await t.refused(...call("f", "f", { overwrite: true }), "VALIDATION");
    await t.refused(...call("d/a", "d", { overwrite: true }), "EXISTS");
    await t.refused(...call("gone", "f", { overwrite: true }), "NOT_FOUND");
    await t.refused(...call("d", "f/below"), "EXISTS");
    assert.match((await t.refused(...call("f", "d"), "EXISTS")).hint, /d\/f$/);
  }
  await t.refused(...move(".", "elsewhere"), "NOT_ALLOWED");
  await t.refused("create_directory", { path: "f" }, "EXISTS");
});

scenario("a copy keeps modes, links and empty folders", {
  files: { "d/run.sh": "x", "d/l": link("run.sh"), "d/out": link("../../outside"), "d/empty": FOLDER },
}, async (t) => {
  fs.chmodSync(t.at("d/run.sh"), 0o751);
  fs.chmodSync(t.at("d/empty"), 0o750);
  await t.ok(...copy("d", "e"));
  assert.deepEqual(snapshot(t.at("e")), snapshot(t.at("d")));
});

scenario("a copy names what it left out", {
  files: { "d/a": "1", "d/.env": "secret", "d/.git/HEAD": "ref", "d/pipe": PIPE },
}, async (t) => {
  const { data } = await t.ok(...copy("d", "e"));
  assert.equal(data.status, "partial");
  assert.match(data.note, /d\/\.env, d\/\.git, d\/pipe/);
  assert.deepEqual(fs.readdirSync(t.at("e")), ["a"]);
});

scenario("undo will not take away a copy that a person has edited", { files: { "d/a": "1" } }, async (t) => {
  await t.ok(...copy("d", "e"));
  t.write({ "e/a": "2" });
  await t.refused("backup", { action: "undo_last" }, "CONFLICT");
  t.write({ "e/a": "1" });
  await undo(t);
  t.unchanged();
});

scenario("several paths are deleted as one change", { files: { a: "1", "d/b": "2", keep: "3" } }, async (t) => {
  await t.refused("delete_file", { paths: ["a", "gone"] }, "NOT_FOUND");
  await t.refused("delete_file", {}, "VALIDATION");
  await t.ok("delete_file", { paths: ["d/b", "a", "d", "a"] });
  assert.deepEqual(fs.readdirSync(t.root), ["keep"]);
  await undo(t);
  t.unchanged();
});

scenario("undo stops at a permanent delete until it is forced past", { files: { a: "0", "d/b": "1" } }, async (t) => {
  await t.ok("write_file", { path: "a", content: "1" });
  assert.match((await t.ok("delete_file", { path: "d", permanent: true })).data.note, /cannot be undone/);
  assert.deepEqual(fs.readdirSync(t.root), ["a"]);
  await t.refused("backup", { action: "undo_last" }, "CONFLICT");
  await undo(t, { force: true });
  await undo(t);
  t.holds("a", "0");
});

scenario("a stale hash stops a move, a copy and a delete", { files: { a: "1" } }, async (t) => {
  const { content_hash } = (await t.ok("read_file", { path: "a" })).data;
  const stale = { expected_hash: "0".repeat(16) };
  for (const call of [move("a", "b", stale), copy("a", "b", stale), ["delete_file", { path: "a", ...stale }]]) {
    await t.refused(...call, "OCC_MISMATCH");
  }
  await t.ok(...move("a", "b", { expected_hash: content_hash }));
});

scenario("dry runs of moves, copies, deletes and folders touch nothing", { files: { a: "1" } }, async (t) => {
  const dry_run = true;
  const calls = [move("a", "x/b"), copy("a", "x/b"), ["delete_file", { path: "a" }], ["create_directory", {
    path: "x",
  }]];
  for (const [tool, args] of calls) assert.equal((await t.ok(tool, { ...args, dry_run })).data.status, "simulated");
  t.unchanged();
});

scenario("undo does not follow a link that has replaced a folder", {
  files: { "d/private.txt": "0" },
  posix: "symbolic links",
}, async (t) => {
  await t.ok("write_file", { path: "d/private.txt", content: "1" });
  fs.renameSync(t.at("d"), t.at("e"));
  t.write({ d: link("e") });
  await t.refused("backup", { action: "undo_last", force: true }, "CONFLICT");
});
