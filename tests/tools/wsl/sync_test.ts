import assert from "node:assert/strict";
import fs from "node:fs";
import { scenario } from "../../support/scenario.ts";
import { FOLDER, link } from "../../support/tree.ts";

const sync = (more = {}) => ({ action: "sync", wsl_path: "l", windows_path: "w", ...more });
const date = (t, name, year) => fs.utimesSync(t.at(name), new Date(year, 0), new Date(year, 0));
const files = {
  "l/same.txt": "same\n",
  "w/same.txt": "same\n",
  "l/both.txt": "left\r\n",
  "w/both.txt": "right\n",
  "l/deep/new.ts": "new\n",
  "l/empty": FOLDER,
  "w/extra.txt": "extra\n",
};

scenario("sync copies only what differs, deletes nothing, and is one step of undo", { files }, async (t) => {
  assert.equal((await t.ok("wsl", sync({ dry_run: true }))).data.status, "simulated");
  t.unchanged();
  const { data } = await t.ok("wsl", sync());
  assert.deepEqual([data.status, data.copied, data.identical], ["applied", 2, 1]);
  t.holds("w/both.txt", "left\r\n");
  t.holds("w/deep/new.ts", "new\n");
  assert.ok(t.exists("w/extra.txt") && t.exists("w/empty") && !t.exists("l/extra.txt"));
  assert.equal((await t.ok("wsl", sync())).data.copied, 0);
  await t.ok("backup", { action: "undo_last" });
  t.unchanged();
});

scenario("sync goes from Windows to WSL, and takes a filter", { files }, async (t) => {
  await t.ok("wsl", sync({ direction: "windows_to_wsl", filter_pattern: "ex*.txt" }));
  t.holds("l/extra.txt", "extra\n");
  t.holds("l/both.txt", "left\r\n");
  await t.ok("wsl", sync({ windows_path: "fresh", filter_pattern: "*.ts" }));
  assert.deepEqual(fs.readdirSync(t.at("fresh")), ["deep"]);
  await t.ok("wsl", sync({ wsl_path: "l/both.txt", windows_path: "one.txt" }));
  t.holds("one.txt", "left\r\n");
});

scenario("both ways, the newer file wins and a tie is left alone", {
  files: { "l/a": "1", "w/a": "2", "l/b": "3", "w/b": "4", "l/tie": "5", "w/tie": "6", "w/d/only": "7" },
}, async (t) => {
  const years = { "l/a": 2021, "w/a": 2020, "l/b": 2020, "w/b": 2021, "l/tie": 2020, "w/tie": 2020 };
  for (const [name, year] of Object.entries(years)) date(t, name, year);
  const { data } = await t.ok("wsl", sync({ direction: "bidirectional" }));
  assert.deepEqual(["w/a", "l/b", "l/tie", "w/tie", "l/d/only"].map(t.read), ["1", "4", "5", "6", "7"]);
  assert.equal(data.status, "partial");
  assert.match(data.note, /neither is newer: l\/tie/);
});

scenario("sync skips and names what the rules keep from it", {
  files: { "l/.env": "K=1", "l/.git/HEAD": "x", "l/kept": "x", "l/clash": "x", "w/clash": FOLDER, "l/ok": "x" },
  flags: ["--deny=w/kept"],
}, async (t) => {
  const { data } = await t.ok("wsl", sync());
  assert.deepEqual([data.status, data.skipped], ["partial", 4]);
  for (const name of [".env", ".git", "kept", "clash"]) assert.ok(data.note.includes(`l/${name}`), data.note);
  assert.deepEqual(fs.readdirSync(t.at("w")).sort(), ["clash", "ok"]);
});

scenario("sync neither reads nor writes through a link", {
  files: { "l/out": link("../../outside"), "l/in/a": "x", "w/in": link("../../outside") },
  ignore: Deno.build.os === "windows", // Making a link needs a privilege there.
}, async (t) => {
  assert.equal((await t.ok("wsl", sync())).data.skipped, 2);
  t.unchanged();
});

scenario(
  "a file too large to edit is replaced through the trash",
  { files: { "l/big": "", "w/big": "old" } },
  async (t) => {
    fs.truncateSync(t.at("l/big"), 64 * 1024 * 1024 + 1);
    await t.ok("wsl", sync());
    assert.equal(fs.statSync(t.at("w/big")).size, 64 * 1024 * 1024 + 1);
    await t.ok("backup", { action: "undo_last" });
    t.holds("w/big", "old");
  },
);

scenario("sync refuses ends that are missing, outside or overlapping", { files }, async (t) => {
  await t.refused("wsl", { action: "sync", wsl_path: "l" }, "VALIDATION");
  await t.refused("wsl", sync({ wsl_path: "absent" }), "NOT_FOUND");
  await t.refused("wsl", sync({ wsl_path: t.outside }), "NOT_ALLOWED");
  await t.refused("wsl", sync({ windows_path: t.outside }), "NOT_ALLOWED");
  await t.refused("wsl", sync({ windows_path: "l/deep" }), "VALIDATION");
  await t.refused("wsl", sync({ windows_path: "w/same.txt" }), "VALIDATION");
});

scenario("--readonly leaves status and translate", { files, flags: ["--readonly"] }, async (t) => {
  assert.ok((await t.ok("wsl")).data.side);
  const { data } = await t.ok("wsl", { action: "translate", path: "C:/Users/Public" });
  assert.equal(data.windows_path, "C:\\Users\\Public");
  await t.refused("wsl", { action: "translate" }, "VALIDATION");
  await t.refused("wsl", sync(), "READONLY");
});
