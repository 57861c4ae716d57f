import assert from "node:assert/strict";
import fs from "node:fs";
import { DatabaseSync } from "node:sqlite";
import { scenario } from "../support/scenario.ts";
import { PROJECT } from "../support/server.ts";
import { snapshot } from "../support/tree.ts";

/** Written by the first release. Never write it again: a later format gets a folder of its own. */
const FROZEN = `${PROJECT}tests/fixtures/store_format_1`;
const FOR_EVER = ["--backup-max-age=36500d", "--trash-max-age=36500d"];

function alterStore(t, sql) {
  const database = new DatabaseSync(`${t.store}/journal.db`);
  database.exec(sql);
  database.close();
}

scenario(
  "a format 1 store, with POSIX paths, opens whole",
  { start: false, ignore: Deno.build.os === "windows" },
  async (t) => {
    fs.cpSync(`${FROZEN}/root`, t.root, { recursive: true });
    fs.cpSync(`${FROZEN}/trash`, `${t.store}/trash`, { recursive: true });
    alterStore(t, fs.readFileSync(`${FROZEN}/journal.sql`, "utf8").replaceAll("<ROOT>", t.root));
    await t.start({ flags: FOR_EVER });
    assert.equal((await t.ok("backup")).data.changes.length, 7);
    assert.equal((await t.ok("backup", { action: "list_trash" })).data.trash[0].path, "gone.txt");
    await t.ok("backup", { action: "redo" });
    t.holds("made/c.txt", "c\n");
    await t.ok("backup", { action: "rollback", name: "start" });
    const files = { "a.txt": "first\r\n", "gone.txt": "bye\n", log: "1\n", "old/b.txt": "b\n", "run.sh": "x\n" };
    for (const [name, content] of Object.entries(files)) t.holds(name, content);
    assert.deepEqual(Object.keys(t.snapshot()).sort(), [...Object.keys(files), "old"].sort());
  },
);

scenario("a store from a newer version is refused and left untouched", { files: { a: "0" } }, async (t) => {
  await t.ok("write_file", { path: "a", content: "1" });
  await t.server.close();
  alterStore(t, "PRAGMA user_version = 3");
  const before = snapshot(t.store);
  await t.start();
  await t.ok("read_file", { path: "a" });
  assert.match((await t.refused("write_file", { path: "a", content: "2" }, "IO")).message, /format 3/);
  await t.refused("backup", {}, "IO");
  await t.server.close();
  assert.deepEqual(snapshot(t.store), before);
});

scenario("a running server stops writing once another has moved the store to a newer format", {}, async (t) => {
  await t.ok("write_file", { path: "a", content: "1" });
  alterStore(t, "PRAGMA user_version = 3");
  await t.refused("write_file", { path: "a", content: "2" }, "IO");
});

scenario(
  "a store that is emptied while the server runs starts again",
  { ignore: Deno.build.os === "windows" },
  async (t) => {
    await t.ok("write_file", { path: "a", content: "1" });
    for (const name of fs.readdirSync(t.store)) fs.rmSync(`${t.store}/${name}`, { recursive: true });
    await t.ok("write_file", { path: "a", content: "2" });
    await t.server.kill();
    await t.start();
    await t.ok("backup", { action: "undo_last" });
    t.holds("a", "1");
  },
);
