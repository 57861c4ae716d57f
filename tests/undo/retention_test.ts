import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import fs from "node:fs";
import { scenario } from "../support/scenario.ts";

const noise = (size) => ({ path: "a.bin", content_base64: randomBytes(size).toString("base64") });
const listed = async (t) => (await t.ok("backup", { limit: 100 })).data.changes.map((change) => change.backup_id);
const sizeOf = (folder) =>
  fs.readdirSync(folder, { recursive: true }).map((name) => fs.statSync(`${folder}/${name}`))
    .reduce((sum, facts) => sum + (facts.isFile() ? facts.size : 0), 0);

scenario("the store stays within its size limit, and the newest change can be undone", {
  flags: ["--backup-max-size=2MB"],
}, async (t) => {
  let previous;
  for (let round = 0; round < 60; round++) {
    previous = t.snapshot();
    await t.ok("write_file", noise(round % 5 === 0 ? 400_000 : 90_000));
    assert.ok(sizeOf(t.store) <= 2 * 1024 * 1024, `${sizeOf(t.store)} bytes in round ${round}`);
  }
  assert.ok((await listed(t)).length > 3, "more was pruned than the limit needs");
  await t.ok("backup", { action: "undo_last" });
  assert.deepEqual(t.snapshot(), previous);
});

scenario("a change too large for the history is refused, but the trash takes any size", {
  files: { big: randomBytes(3_000_000) },
  flags: ["--backup-max-size=1MB"],
}, async (t) => {
  assert.match((await t.refused("write_file", noise(2_000_000), "TOO_LARGE")).hint, /--backup-max-size/);
  const { sd_id } = (await t.ok("delete_file", { path: "big" })).data;
  await t.ok("write_file", noise(10));
  await t.ok("backup", { action: "restore_trash", sd_id });
  assert.equal(t.snapshot().big, t.initial.big);
});

scenario("the count limit keeps the newest changes", { flags: ["--backup-max-count=2"] }, async (t) => {
  const ids = [];
  for (let round = 0; round < 4; round++) ids.unshift((await t.ok("write_file", noise(9))).data.backup_id);
  assert.deepEqual(await listed(t), ids.slice(0, 2));
});

scenario("old changes and old trash go at the next change", {
  files: { old: "1" },
  flags: ["--backup-max-age=1s", "--trash-max-age=1s"],
}, async (t) => {
  await t.ok("delete_file", { path: "old" });
  await new Promise((resolve) => setTimeout(resolve, 1100));
  const { backup_id } = (await t.ok("write_file", noise(9))).data;
  assert.deepEqual(await listed(t), [backup_id]);
  assert.deepEqual(fs.readdirSync(`${t.store}/trash`), []);
});

scenario("the size limit holds through a burst of small changes from two servers", { start: false }, async (t) => {
  const flags = ["--backup-max-size=4MB"];
  const servers = [await t.start({ flags }), await t.start({ flags })];
  for (let round = 0; round < 300; round++) {
    await servers[round % 2].ok("write_file", noise(20_000));
    assert.ok(sizeOf(t.store) <= 4 * 1024 * 1024, `${sizeOf(t.store)} bytes in round ${round}`);
  }
  await t.refused("backup", { action: "info", backup_id: "b1" }, "NOT_FOUND");
});
