// What came back from the trash is the person's again, so going back does not send their later work there.
import assert from "node:assert/strict";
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
