import assert from "node:assert/strict";
import { scenario } from "../support/scenario.ts";

scenario("a long history is paged by file and by folder", {}, async (t) => {
  for (const path of ["d/rare", "d/rare2", "d0"]) await t.ok("write_file", { path, content: "" });
  for (let n = 0; n < 260; n++) await t.ok("write_file", { path: "d/busy", content: `${n}` });
  const page = async (args) => (await t.ok("backup", { limit: 5, ...args })).data;
  for (const action of ["list", "undo_chain"]) {
    const ids = async (args) => (await page({ action, ...args })).changes.map((change) => change.backup_id);
    assert.deepEqual(await ids({ file_path: "d/rare" }), ["b1"]);
    assert.deepEqual(await ids({ file_path: "d", offset: 259 }), ["b4", "b2", "b1"]);
    assert.equal((await page({ action, file_path: "d" })).hidden_count, 257);
    assert.equal((await page({ action })).hidden_count, 258);
  }
});
