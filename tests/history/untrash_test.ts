// What came back from the trash is the person's again, so going back does not send their later work there.
import assert from "node:assert/strict";
import fs from "node:fs";
import { preparedCore } from "../journal/crash/support/core.ts";
import { withFaults } from "../journal/crash/support/faults.ts";
import { scenario } from "../support/scenario.ts";

const files = { "d/a.txt": "a\n" };
const CHANGES = { "an edit": { "d/a.txt": "mine\n" }, "a new file": { "d/new.txt": "mine\n" } };

for (const [what, change] of Object.entries(CHANGES)) {
  scenario(`${what} in an undeleted folder stops every way of deleting it again`, { files }, async (t) => {
    await t.ok("delete_file", { path: "d" });
    await t.ok("backup", { action: "checkpoint", name: "deleted" });
    const { backup_id } = (await t.ok("backup", { action: "undo_last" })).data;
    t.write(change);
    for (const args of [{ action: "redo" }, { action: "revert", backup_id }, { action: "rollback", name: "deleted" }]) {
      assert.match((await t.refused("backup", args, "CONFLICT")).message, /d was changed outside/);
    }
    await t.ok("backup", { action: "redo", force: true });
    assert.deepEqual(t.snapshot(), {});
  });
}

scenario("the agent's own edits to an undeleted folder do not stop a rollback", { files }, async (t) => {
  await t.ok("delete_file", { path: "d" });
  await t.ok("backup", { action: "checkpoint", name: "deleted" });
  await t.ok("backup", { action: "undo_last" });
  await t.ok("write_file", { path: "d/a.txt", content: "b\n" });
  await t.ok("write_file", { path: "d/sub/new.txt", content: "b\n" });
  await t.ok("move_file", { source_path: "d/a.txt", dest_path: "a.txt" });
  await t.ok("backup", { action: "rollback", name: "deleted" });
  assert.deepEqual(t.snapshot(), {});
});

const batch = async (t, ...operations) => (await t.ok("batch_operations", { request: { operations } })).data.backup_id;

scenario("redo deletes again a file that was moved into a folder and deleted with it", { files }, async (t) => {
  await batch(t, { type: "move", source: "d/a.txt", destination: "e/a.txt" }, { type: "delete", path: "e" });
  const deleted = t.snapshot();
  for (let round = 0; round < 2; round++) {
    await t.ok("backup", { action: "undo_last" });
    t.unchanged();
    await t.ok("backup", { action: "redo" });
    assert.deepEqual(t.snapshot(), deleted);
  }
});

scenario("reverting a move and a delete twice names the first revert", { files }, async (t) => {
  const backup_id = await batch(t, { type: "move", source: "d", destination: "e" }, { type: "delete", path: "e" });
  const { data } = await t.ok("backup", { action: "revert", backup_id });
  assert.ok((await t.refused("backup", { action: "revert", backup_id }, "CONFLICT")).message.includes(data.backup_id));
});

scenario("a save between planning an undo and applying it keeps a copy out of the trash", {
  files,
  start: false,
}, async (t) => {
  fs.mkdirSync(t.store);
  await using core = await preparedCore({ roots: [t.root], store: t.store });
  await core.ok("copy_file", { source_path: "d", dest_path: "e" });
  const save = ({ label }) => void (label.startsWith("INSERT INTO unfinished") && t.write({ "e/a.txt": "mine\n" }));
  const { result } = await withFaults(save, () => core.call("backup", { action: "undo_last" }));
  assert.equal(result.error?.code, "CONFLICT");
  t.holds("e/a.txt", "mine\n");
});
