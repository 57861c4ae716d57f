import assert from "node:assert/strict";
import fs from "node:fs";
import { scenario } from "../support/scenario.ts";

const write = async (t, path, content, more = {}) =>
  (await t.ok("write_file", { path, content, ...more })).data.backup_id;
const backup = async (t, action, more = {}) => (await t.ok("backup", { action, ...more })).data;

scenario("redo retraces undo, and a new change ends it", { files: { a: "0" } }, async (t) => {
  for (const content of ["1", "2"]) await write(t, "a", content);
  for (const _ of [1, 2]) await backup(t, "undo_last");
  assert.equal((await backup(t, "undo_chain")).redo_count, 2);
  await backup(t, "redo");
  t.holds("a", "1");
  assert.equal((await backup(t, "undo_chain", { file_path: "a" })).changes.length, 1);
  await write(t, "b", "x");
  await t.refused("backup", { action: "redo" }, "NOT_FOUND");
});

scenario("a forced undo keeps the outside version, and restore brings it back", { files: { a: "0" } }, async (t) => {
  await write(t, "a", "1");
  t.write({ a: "person" });
  const { backup_id } = await backup(t, "undo_last", { force: true });
  t.holds("a", "0");
  await backup(t, "restore", { backup_id });
  t.holds("a", "person");
});

scenario("restore passes over later changes but not over an outside one", { files: { a: "0" } }, async (t) => {
  const backup_id = await write(t, "a", "1");
  await write(t, "a", "2");
  t.write({ a: "person" });
  await t.refused("backup", { action: "restore", backup_id }, "CONFLICT");
  t.write({ a: "2" });
  await backup(t, "restore", { backup_id });
  t.holds("a", "0");
  await backup(t, "undo_last");
  t.holds("a", "2");
});

scenario("restore goes back past an append whose file was later rewritten", { files: { a: "first\n" } }, async (t) => {
  const backup_id = await write(t, "a", "second\n", { mode: "append" });
  await write(t, "a", "something else altogether\n");
  await backup(t, "restore", { backup_id });
  t.unchanged();
});

scenario("restore takes one file of a change", { files: { a: "1", b: "2" } }, async (t) => {
  const { backup_id } = (await t.ok("delete_file", { paths: ["a", "b"] })).data;
  await t.refused("backup", { action: "restore", backup_id, file_path: "c" }, "NOT_FOUND");
  await backup(t, "restore", { backup_id, file_path: "b" });
  assert.deepEqual(fs.readdirSync(t.root), ["b"]);
});

scenario("a missing or wrong id is explained", {}, async (t) => {
  await t.refused("backup", { action: "restore" }, "VALIDATION");
  await t.refused("backup", { action: "undo_last", backup_id: "b1" }, "VALIDATION");
  await t.refused("backup", { action: "info", backup_id: "b99" }, "NOT_FOUND");
  await t.refused("backup", { action: "restore_trash", sd_id: "../journal.db" }, "NOT_FOUND");
  await t.refused("backup", { action: "rollback", name: "never" }, "NOT_FOUND");
});

scenario(
  "info shows one change, and compare shows its files up to now",
  { files: { a: "0\n", b: "0\n" } },
  async (t) => {
    const backup_id = await write(t, "a", "1\n");
    await write(t, "b", "other\n");
    await t.ok("move_file", { source_path: "a", dest_path: "c" });
    t.write({ c: "person\n" });
    assert.match((await backup(t, "info", { backup_id })).diff, /-0\n\+1$/);
    const { diff, files } = await backup(t, "compare", { backup_id });
    assert.match(diff, /-0\n\+person$/);
    assert.deepEqual(files.map((file) => file.action), ["moved", "edited"]);
  },
);

scenario("changes is the net effect since a checkpoint", {
  files: { "d/a": "a\n", gone: "bye\n", back: "same\n", log: "1\n" },
}, async (t) => {
  await write(t, "earlier", "x");
  await backup(t, "checkpoint", { name: "start" });
  assert.equal((await backup(t, "changes")).status, "empty");
  await write(t, "d/a", "between\n");
  await t.ok("move_file", { source_path: "d", dest_path: "e" });
  await write(t, "e/a", "A\n");
  await t.ok("delete_file", { path: "gone" });
  for (const content of ["other\n", "same\n"]) await write(t, "back", content);
  await write(t, "passing", "x");
  await t.ok("delete_file", { path: "passing" });
  await write(t, "log", "2\n", { mode: "append" });
  await write(t, "new", "hello\n");
  const { files, diff } = await backup(t, "changes", { name: "start" });
  assert.deepEqual(files.map(({ action, path }) => `${action} ${path}`).sort(), [
    "created new",
    "edited e/a",
    "edited log",
    "moved e",
    "removed gone",
  ]);
  for (const part of ["-a\n+A", "-bye", " 1\n+2", "+hello"]) assert.ok(diff.includes(part), diff);
});

scenario("a rollback is one change, and can be undone", { files: { a: "0" } }, async (t) => {
  await backup(t, "checkpoint");
  await write(t, "a", "1");
  await write(t, "a", "2");
  await write(t, "d/b", "new");
  const changed = t.snapshot();
  await backup(t, "rollback");
  t.unchanged();
  await backup(t, "undo_last");
  assert.deepEqual(t.snapshot(), changed);
});

scenario("a rollback stops at an outside change unless forced", { files: { a: "0" } }, async (t) => {
  await backup(t, "checkpoint");
  await write(t, "a", "1");
  t.write({ a: "person" });
  await t.refused("backup", { action: "rollback" }, "CONFLICT");
  await backup(t, "rollback", { force: true });
  t.unchanged();
});

scenario("a rollback that cannot be whole is refused, even by force", { files: { a: "0", b: "0" } }, async (t) => {
  await backup(t, "checkpoint", { name: "erased" });
  await t.ok("delete_file", { path: "a", permanent: true });
  await t.refused("backup", { action: "rollback", name: "erased", force: true }, "CONFLICT");
  await backup(t, "checkpoint", { name: "pruned" });
  await write(t, "b", "1");
  await backup(t, "cleanup", { older_than_days: 0, dry_run: false });
  await t.refused("backup", { action: "rollback", name: "pruned", force: true }, "CONFLICT");
});

scenario("checkpoints, trash and cleanup stay within their own project", {
  files: { "one/a": "1", "two/b": "2" },
  start: false,
}, async (t) => {
  const one = await t.start({ roots: [t.at("one")] });
  await backup(t, "checkpoint", { name: "mine" });
  const { sd_id } = (await t.ok("delete_file", { path: "a" })).data;
  await t.start({ roots: [t.at("two")] });
  await t.refused("backup", { action: "rollback", name: "mine" }, "NOT_FOUND");
  await t.refused("backup", { action: "restore_trash", sd_id }, "NOT_FOUND");
  for (const action of ["list_trash", "purge_trash", "cleanup"]) {
    assert.equal((await backup(t, action, { older_than_days: 0, dry_run: false })).status, "empty");
  }
  await one.ok("backup", { action: "rollback", name: "mine" });
  t.unchanged();
});

scenario("restoring from the trash never overwrites", { files: { a: "old" } }, async (t) => {
  const { sd_id } = (await t.ok("delete_file", { path: "a" })).data;
  t.write({ a: "new" });
  await t.refused("backup", { action: "restore_trash", sd_id }, "EXISTS");
});

scenario("purging the trash only shows what would go, until dry_run is false", { files: { a: "1" } }, async (t) => {
  await t.ok("delete_file", { path: "a" });
  assert.equal((await backup(t, "purge_trash")).status, "empty");
  assert.equal((await backup(t, "purge_trash", { older_than_days: 0 })).status, "simulated");
  assert.equal((await backup(t, "list_trash")).trash[0].path, "a");
  assert.equal((await backup(t, "purge_trash", { older_than_days: 0, dry_run: false })).count, 1);
  assert.deepEqual(fs.readdirSync(`${t.store}/trash`), []);
  await t.refused("backup", { action: "undo_last" }, "CONFLICT");
});

scenario("changes and compare show what the undo of an append cut off", { files: { log: "1\n" } }, async (t) => {
  for (const line of ["2\n", "3\n"]) await write(t, "log", line, { mode: "append" });
  await backup(t, "checkpoint");
  await write(t, "log", "passing\n", { mode: "append" });
  for (const _ of [1, 2]) await backup(t, "undo_last");
  const { backup_id } = await backup(t, "undo_last");
  assert.match((await backup(t, "changes")).diff, / 1\n-2\n-3$/);
  assert.match((await backup(t, "compare", { backup_id })).diff, / 1\n-2$/);
  for (const _ of [1, 2]) await backup(t, "redo");
  assert.equal((await backup(t, "changes")).status, "empty");
  await backup(t, "undo_last");
  await write(t, "log", "other\n");
  assert.match((await backup(t, "changes")).diff, /-1\n-2\n-3\n\+other$/);
});
