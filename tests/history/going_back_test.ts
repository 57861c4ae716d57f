import assert from "node:assert/strict";
import fs from "node:fs";
import { scenario } from "../support/scenario.ts";
import { backup, change, conflicts, edit, move, personAppends, remove, TEXT, write } from "./support.ts";

const files = { f: TEXT };
const bash = (t, command) => t.ok("bash", { command });

scenario("restore names the later changes that it takes along, and no others", { files }, async (t) => {
  const backup_id = await edit(t, "f", "line 20.", "first");
  const later = await edit(t, "f", "line 2.", "second");
  await write(t, "other", "x");
  await edit(t, "f", "line 9.", "undone");
  await backup(t, "undo_last");
  const { text, data } = await t.ok("backup", { action: "restore", backup_id });
  assert.deepEqual(data.also_undone, [later]);
  assert.match(text, new RegExp(`${later}[^]*revert`));
  t.holds("f", TEXT);
  t.holds("other", "x");
});

scenario(
  "restore brings files back under their old names",
  { files: { "d/a": "a", "d/b": "b", c: "c" } },
  async (t) => {
    const [edited, deleted, replaced] = [await write(t, "d/a", "A"), await remove(t, "d/b"), await remove(t, "c")];
    await move(t, "d", "e");
    const later = await write(t, "c", "new");
    for (const backup_id of [edited, deleted]) await backup(t, "restore", { backup_id });
    assert.deepEqual((await backup(t, "restore", { backup_id: replaced })).also_undone, [later]);
    assert.deepEqual(["d/a", "d/b", "c", "e/a"].map(t.read), ["a", "b", "c", "A"]);
  },
);

scenario("an outside edit that the agent has written over still stops restore and rollback", { files }, async (t) => {
  await backup(t, "checkpoint", { name: "start" });
  const backup_id = await edit(t, "f", "line 2.", "first");
  personAppends(t, "f");
  await edit(t, "f", "line 20.", "second");
  assert.deepEqual(await conflicts(t, "restore", { backup_id }), ["f changed outside"]);
  const { hint, next } = await t.refused("backup", { action: "rollback" }, "CONFLICT");
  assert.match(hint, /revert/);
  await t.ok("backup", next[0]);
  t.holds("f", `${TEXT}person\n`);
  await backup(t, "rollback", { force: true });
  await edit(t, "f", "line 2.", "again");
  await backup(t, "rollback");
  t.unchanged();
});

scenario("a rollback costs its net effect, however many came before", { files: { a: "a\n", log: "" } }, async (t) => {
  await backup(t, "checkpoint");
  for (let round = 0; round < 5; round++) {
    await move(t, "a", "b");
    await move(t, "b", "c");
    for (const line of ["1\n", "2\n"]) await write(t, "log", line, { mode: "append" });
    const { files, also_undone } = await backup(t, "rollback");
    assert.deepEqual([files.map(({ action }) => action), also_undone.length], [["shortened", "moved"], 4]);
    t.unchanged();
  }
});

scenario("a rollback untangles swaps and folders turned inside out", {
  files: { a: "a", b: "b", "x/y/f": "f", g: "g" },
}, async (t) => {
  await backup(t, "checkpoint");
  for (
    const [from, to] of [["a", "t"], ["b", "a"], ["t", "b"], ["x/y", "t"], ["x", "t/y"], ["t", "x"], ["g", "new/g"]]
  ) {
    await move(t, from, to);
  }
  await remove(t, "new");
  const changed = t.snapshot();
  await backup(t, "rollback");
  t.unchanged();
  await backup(t, "undo_last");
  assert.deepEqual(t.snapshot(), changed);
});

scenario("odd names come back", { files: { "Icon\r": "1", "a\u202eb": "2", "tab\t/f": "3" } }, async (t) => {
  await backup(t, "checkpoint");
  const { sd_id } = (await t.ok("delete_file", { path: "Icon\r" })).data;
  await backup(t, "restore_trash", { sd_id });
  await move(t, "a\u202eb", "plain");
  await remove(t, "tab\t");
  await backup(t, "rollback");
  t.unchanged();
});

scenario("edits through two hard links to one file are no conflict", { files, posix: "hard links" }, async (t) => {
  fs.linkSync(t.at("f"), t.at("twin"));
  await backup(t, "checkpoint");
  await edit(t, "f", "line 2.", "one");
  await edit(t, "twin", "one", "two");
  await change(t, "project_replace", { path: ".", find: "line 9.", replace: "both" });
  await backup(t, "undo_last");
  await backup(t, "rollback");
  for (const name of ["f", "twin"]) t.holds(name, TEXT);
  assert.equal(fs.statSync(t.at("f")).nlink, 2);
});

scenario(
  "a file that a change made read-only is taken back",
  { files, posix: "modes", flags: ["--shell"] },
  async (t) => {
    await backup(t, "checkpoint");
    await bash(t, "echo new > f; mkdir d; echo x > d/x; chmod 444 f; chmod 555 d");
    const changed = t.snapshot();
    await backup(t, "rollback");
    t.unchanged();
    await backup(t, "undo_last");
    assert.deepEqual(t.snapshot(), changed);
    await backup(t, "redo");
  },
);

scenario(
  "only a file that comes back in place of other bytes looks new",
  { files: { "d/a": "1", "d/b": "2" } },
  async (t) => {
    for (const name of ["d/a", "d/b"]) fs.utimesSync(t.at(name), 1e9, 1e9);
    await backup(t, "checkpoint");
    await remove(t, "d");
    await write(t, "d/a", "other");
    await backup(t, "rollback");
    assert.deepEqual(["d/a", "d/b"].map((name) => fs.statSync(t.at(name)).mtimeMs > 1e12), [true, false]);
  },
);

scenario("a part of a deleted folder comes out of the trash", {
  files: { "d/a": "a", "d/s/b": "b", "d/c": "c", "d/.env": "secret" },
}, async (t) => {
  const { sd_id } = (await t.ok("delete_file", { path: "d" })).data;
  for (const file_path of ["d/none", "elsewhere"]) {
    await t.refused("backup", { action: "restore_trash", sd_id, file_path }, "NOT_FOUND");
  }
  await t.refused("backup", { action: "restore_trash", sd_id, file_path: "d/.env" }, "SECRET_DENIED");
  for (const file_path of ["d/a", "d/s"]) await backup(t, "restore_trash", { sd_id, file_path });
  assert.deepEqual(Object.keys(t.snapshot()), ["d", "d/a", "d/s", "d/s/b"]);
  await t.refused("backup", { action: "restore_trash", sd_id, file_path: "d/a" }, "EXISTS");
});

scenario("changes sets outside edits apart, and shows modes and empty folders", {
  files: { mixed: TEXT, switched: "old\n", "run.sh": "x" },
  posix: "modes",
  flags: ["--shell"],
}, async (t) => {
  await backup(t, "checkpoint");
  await edit(t, "mixed", "line 2.", "agent");
  await write(t, "switched", "agent\n");
  await bash(t, "chmod 755 run.sh; mkdir empty");
  personAppends(t, "mixed");
  t.write({ switched: "old\n" });
  const { files, diff } = await backup(t, "changes");
  assert.deepEqual(files.map(({ action, path }) => `${action} ${path}`), [
    "created folder empty",
    "edited mixed",
    "edited outside mixed",
    "set to mode 755 run.sh",
    "edited switched",
    "edited outside switched",
  ]);
  assert.match(diff, /\+agent\n[^+]*@@ mixed \(edited outside\)\n[^]*\+person\n@@ switched/);
});

scenario("a long history is paged without being read to its end", {}, async (t) => {
  await Promise.all(Array.from({ length: 230 }, (_, n) => write(t, "f", `${n}`)));
  const first = await backup(t, "list", { limit: 5 });
  assert.deepEqual([first.changes[0].backup_id, first.hidden_count], ["b230", 225]);
  const last = await backup(t, "list", { offset: 228 });
  assert.deepEqual([last.changes.map(({ backup_id }) => backup_id), last.truncated], [["b2", "b1"], false]);
});

scenario("restore does not bring back a file that a person renamed, though its folder has moved since", {
  files: { "src/a.txt": "one\n" },
}, async (t) => {
  const { backup_id } = (await t.ok("edit_file", { path: "src/a.txt", old_text: "one", new_text: "two" })).data;
  fs.renameSync(t.at("src/a.txt"), t.at("mine.txt"));
  await t.ok("move_file", { source_path: "src", dest_path: "lib" });
  await t.refused("backup", { action: "restore", backup_id }, "CONFLICT");
  await t.ok("backup", { action: "restore", backup_id, force: true });
  t.holds("src/a.txt", "one\n");
  t.holds("mine.txt", "two\n");
});
