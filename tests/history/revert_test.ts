import assert from "node:assert/strict";
import fs from "node:fs";
import { scenario } from "../support/scenario.ts";
import { backup, change, conflicts, edit, move, personAppends, remove, TEXT, write } from "./support.ts";

const files = { "d/f": TEXT };

scenario("revert keeps later changes and a person's lines, wherever the file has gone", { files }, async (t) => {
  const backup_id = await edit(t, "d/f", "line 20.", "wrong");
  await edit(t, "d/f", "line 2.", "later\nand longer");
  await move(t, "d", "e");
  await move(t, "e/f", "e/g");
  personAppends(t, "e/g");
  const before = t.snapshot();
  assert.equal((await backup(t, "revert", { backup_id, dry_run: true })).status, "simulated");
  assert.deepEqual(t.snapshot(), before);
  const revert = await backup(t, "revert", { backup_id });
  t.holds("e/g", `${TEXT.replace("line 2.", "later\nand longer")}person\n`);
  const takenBackBy = async () => (await backup(t, "list")).changes.at(-1).taken_back_by;
  assert.equal(await takenBackBy(), revert.backup_id);
  assert.match((await backup(t, "revert", { backup_id })).note, /Nothing needed changing/);
  await backup(t, "undo_last");
  assert.deepEqual(t.snapshot(), before);
  assert.equal(await takenBackBy(), undefined);
});

scenario(
  "one error names every overlap and its cause",
  { files: { a: TEXT, b: TEXT, c: TEXT, d: TEXT } },
  async (t) => {
    const backup_id = await change(t, "project_replace", { path: ".", find: "line 20.", replace: "first" });
    const overlapping = await edit(t, "a", "first", "second");
    await edit(t, "a", "line 2.", "elsewhere");
    t.write({ b: TEXT.replace("line 20.", "person") });
    await edit(t, "b", "line 2.", "elsewhere");
    const deleting = await remove(t, "c");
    fs.rmSync(t.at("d"));
    assert.deepEqual((await conflicts(t, "revert", { backup_id })).sort(), [
      `a changed ${overlapping}`,
      "b changed outside",
      `c deleted ${deleting}`,
      "d deleted outside",
    ]);
    await backup(t, "revert", { backup_id: `${backup_id},${overlapping}`, file_path: "a" });
    t.holds("a", TEXT.replace("line 2.", "elsewhere"));
    const forced = await backup(t, "revert", { backup_id, file_path: "b", force: true });
    t.holds("b", TEXT);
    await backup(t, "revert", { backup_id: forced.backup_id });
    assert.match(t.read("b"), /person/);
  },
);

scenario("revert removes a new file after a move, but not after an edit", {}, async (t) => {
  const [moved, edited] = [await write(t, "x/a", "a\n"), await write(t, "b", "b\n")];
  await move(t, "x/a", "c");
  const later = await write(t, "b", "more\n", { mode: "append" });
  await backup(t, "revert", { backup_id: moved });
  assert.deepEqual(fs.readdirSync(t.root), ["b"]);
  assert.deepEqual(await conflicts(t, "revert", { backup_id: edited }), [`b changed ${later}`]);
});

scenario("revert of a move keeps later edits, and stops at a later move or a new file", { files }, async (t) => {
  const backup_id = await move(t, "d/f", "g");
  await edit(t, "g", "line 2.", "later");
  const again = await move(t, "g", "h");
  assert.deepEqual(await conflicts(t, "revert", { backup_id }), [`g moved ${again}`]);
  await backup(t, "undo_last");
  const taking = await write(t, "d/f", "new\n");
  assert.deepEqual(await conflicts(t, "revert", { backup_id }), [`d/f taken ${taking}`]);
  await backup(t, "undo_last");
  await backup(t, "revert", { backup_id });
  t.holds("d/f", TEXT.replace("line 2.", "later"));
});

scenario("a deleted file comes back into its folder's new place", { files }, async (t) => {
  const backup_id = await remove(t, "d/f");
  await move(t, "d", "e");
  await backup(t, "revert", { backup_id });
  t.holds("e/f", TEXT);
});

scenario("revert finds an append that later lines have pushed down", { files }, async (t) => {
  const backup_id = await write(t, "d/f", "agent\n", { mode: "append" });
  await edit(t, "d/f", "line 2.", "later\nand longer");
  t.write({ "d/f": `top\n${t.read("d/f")}bottom\n` });
  await backup(t, "revert", { backup_id });
  t.holds("d/f", `top\n${TEXT.replace("line 2.", "later\nand longer")}bottom\n`);
});

scenario("revert leaves a file from the trash that has been edited since", { files }, async (t) => {
  const { sd_id } = (await t.ok("delete_file", { path: "d" })).data;
  const { backup_id } = await backup(t, "restore_trash", { sd_id });
  const later = await edit(t, "d/f", "line 2.", "later");
  assert.deepEqual(await conflicts(t, "revert", { backup_id }), [`d changed ${later}`]);
  await backup(t, "undo_last");
  await backup(t, "undo_last");
  assert.ok(!t.exists("d"));
});

scenario("revert says what it needs", { files }, async (t) => {
  const backup_id = await edit(t, "d/f", "line 2.", "two");
  await t.refused("backup", { action: "revert" }, "VALIDATION");
  await t.refused("backup", { action: "revert", name: "never" }, "NOT_FOUND");
  const { next } = await t.refused("backup", { action: "revert", backup_id, file_path: "other" }, "NOT_FOUND");
  assert.deepEqual(next, [{ action: "info", backup_id }]);
});
