import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import fs from "node:fs";
import { DatabaseSync } from "node:sqlite";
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

const TWO_PROJECTS = { files: { "a/keep": "", "b/keep": "" }, start: false };

for (const limit of ["--backup-max-count=2", "--backup-max-size=2MB", "--backup-max-age=1s"]) {
  scenario(`one project's ${limit} takes from its own history, and leaves another's`, TWO_PROJECTS, async (t) => {
    const other = await t.start({ roots: [t.at("a")] });
    await other.ok("write_file", noise(9));
    await other.ok("delete_file", { path: "keep" });
    await t.start({ roots: [t.at("b")], flags: [limit, "--trash-max-age=1s"] });
    for (let round = 0; round < 20; round++) await t.ok("write_file", noise(100_000));
    await new Promise((resolve) => setTimeout(resolve, 1100));
    await t.ok("write_file", noise(9));
    assert.ok((await listed(t)).length < 15);
    assert.match(t.server.stderr, /Purged \d+ of the changes b3 to/);
    for (const _change of [1, 2]) await other.ok("backup", { action: "undo_last" });
    assert.deepEqual(fs.readdirSync(t.at("a")), ["keep"]);
  });
}

scenario("the size limit takes from another project once this one has nothing left", TWO_PROJECTS, async (t) => {
  const other = await t.start({ roots: [t.at("a")] });
  for (let round = 0; round < 8; round++) await other.ok("write_file", noise(400_000));
  await other.close();
  await t.start({ roots: [t.at("b")], flags: ["--backup-max-size=2MB"] });
  await t.ok("write_file", noise(9));
  assert.ok(sizeOf(t.store) <= 2 * 1024 * 1024);
});

/** Dates everything in the store back, which is how it looks after the clock has moved on, and makes a change. */
async function changeAfter(t, days) {
  await t.server.close();
  const database = new DatabaseSync(`${t.store}/journal.db`);
  const back = (...columns) => columns.map((name) => `${name} = ${name} - ${days * 86_400_000}`).join();
  database.exec(`UPDATE change_details SET ${back("expires")}; UPDATE trash_expiry SET ${back("expires")};
    UPDATE clock SET ${back("trusted", "leap_first_seen", "leap_last_seen")}`);
  database.close();
  await t.start();
  await t.ok("write_file", noise(9));
  return { hasFirst: (await listed(t)).includes("b1"), trash: fs.readdirSync(`${t.store}/trash`).length };
}

scenario(
  "a leap in the clock erases nothing until the new time has held for a day",
  { files: { old: "1" } },
  async (t) => {
    await t.ok("delete_file", { path: "old" });
    assert.deepEqual(await changeAfter(t, 40), { hasFirst: true, trash: 1 });
    assert.deepEqual(await changeAfter(t, 0.6), { hasFirst: true, trash: 1 });
    assert.deepEqual(await changeAfter(t, 0.6), { hasFirst: false, trash: 0 });
    assert.match(t.server.stderr, /Purged sd-\w+ from the trash/);
  },
);

scenario("a clock that leaps and is set right again erases nothing", { files: { old: "1" } }, async (t) => {
  await t.ok("delete_file", { path: "old" });
  for (const days of [40, -40, 0.9, 0.9, 40]) {
    assert.deepEqual(await changeAfter(t, days), { hasFirst: true, trash: 1 });
  }
});

scenario("a store that is used once a week is still pruned", { files: { old: "1" } }, async (t) => {
  await t.ok("delete_file", { path: "old" });
  const kept = [];
  for (let week = 1; week <= 4; week++) kept.push((await changeAfter(t, 7.1)).hasFirst);
  assert.deepEqual(kept, [true, true, false, false]);
});
