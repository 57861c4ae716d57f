import assert from "node:assert/strict";
import { hash } from "node:crypto";
import fs from "node:fs";
import { DatabaseSync } from "node:sqlite";
import { runProgram } from "../support/program.ts";
import { scenario } from "../support/scenario.ts";
import { PROJECT } from "../support/server.ts";
import { snapshot } from "../support/tree.ts";

const FOR_EVER = ["--backup-max-age=36500d", "--trash-max-age=36500d"];
/** The frozen stores hold POSIX paths. */
const FROZEN = { start: false, ignore: Deno.build.os === "windows" };
/** A JSON array that starts a release of format 1, for the test of an upgrade. */
const RELEASED = Deno.env.get("FENCEFS_RELEASED");

function alterStore(t, sql) {
  const database = new DatabaseSync(`${t.store}/journal.db`);
  database.exec(sql);
  database.close();
}

/** Each folder was written by the first release of its format. Never write one again. */
function thaw(t, format) {
  const folder = `${PROJECT}tests/fixtures/store_format_${format}`;
  fs.cpSync(`${folder}/root`, t.root, { recursive: true });
  fs.cpSync(`${folder}/trash`, `${t.store}/trash`, { recursive: true });
  const sql = fs.readFileSync(`${folder}/journal.sql`, "utf8");
  alterStore(t, sql.replaceAll("<ROOT>", t.root).replaceAll("<FOLDED_ROOT>", t.root.toUpperCase()));
}

const formatInHeader = (t) => fs.readFileSync(`${t.store}/journal.db`).readInt32BE(60);

for (const format of [1, 2]) {
  scenario(`a format ${format} store opens whole, and only a change migrates it`, FROZEN, async (t) => {
    thaw(t, format);
    await t.start({ flags: FOR_EVER });
    assert.equal((await t.ok("backup")).data.changes.length, 7);
    assert.equal((await t.ok("backup", { action: "list_trash" })).data.trash[0].path, "gone.txt");
    const changesTo = async (file_path) =>
      (await t.ok("backup", { file_path })).data.changes.map((change) => change.backup_id);
    assert.deepEqual([await changesTo("new/inner/b.txt"), await changesTo("made")], [["b3"], ["b7", "b6"]]);
    assert.equal(formatInHeader(t), format);
    await t.ok("backup", { action: "redo" });
    assert.deepEqual([await changesTo("old/b.txt"), await changesTo("made/c.txt")], [["b3"], ["b8", "b7", "b6"]]);
    assert.equal(formatInHeader(t), 2);
    t.holds("made/c.txt", "c\n");
    await t.ok("backup", { action: "rollback", name: "start" });
    const files = { "a.txt": "first\r\n", "gone.txt": "bye\n", log: "1\n", "old/b.txt": "b\n", "run.sh": "x\n" };
    for (const [name, content] of Object.entries(files)) t.holds(name, content);
    assert.deepEqual(Object.keys(t.snapshot()).sort(), [...Object.keys(files), "old"].sort());
  });
}

scenario("format 1's entries take the limits of the server that prunes them", FROZEN, async (t) => {
  thaw(t, 1);
  alterStore(t, `UPDATE changes SET time = ${Date.now() - 60_000}; UPDATE trash SET time = ${Date.now() - 60_000}`);
  await t.start({ flags: ["--backup-max-age=30s", "--trash-max-age=30s"] });
  await t.ok("write_file", { path: "fresh", content: "" });
  assert.equal((await t.ok("backup")).data.changes.length, 1);
  assert.deepEqual(fs.readdirSync(`${t.store}/trash`), []);
});

scenario("a change that format 1 left interrupted is rolled back, around a person's edit", FROZEN, async (t) => {
  thaw(t, 1);
  const [before, after] = ["old text\n", "NEW TEXT\n"].map((text) => ({ hash: hash("sha256", text), size: 9, text }));
  const steps = ["written", "edited", "torn"].map((name) => ({ op: "write", path: t.at(name), before, after }));
  alterStore(
    t,
    `INSERT INTO changes VALUES (99, ${Date.now()}, 'x', 'project_replace', 'ordinary', NULL, '${t.root}', '${
      JSON.stringify(steps)
    }');
    INSERT INTO unfinished VALUES (99, 'aaaaaaaa', 'applying');` + [before, after].map(({ hash, text }) =>
      `INSERT INTO contents VALUES ('${hash}', 9, CAST('${text}' AS BLOB)); INSERT INTO content_uses VALUES (99, '${hash}');`
    ).join(""),
  );
  t.write({ written: after.text, edited: "mine\n", torn: "NEW text\n" });
  fs.linkSync(t.at("torn"), t.at("twin"));
  await t.start({ flags: FOR_EVER });
  await t.ok("list_directory", {});
  assert.deepEqual(["written", "edited", "torn"].map(t.read), [before.text, "mine\n", before.text]);
});

scenario("the migration waits for the lock that a format 1 server holds through a change", FROZEN, async (t) => {
  thaw(t, 1);
  const lock = Deno.openSync(`${t.store}/lock`, { write: true, create: true });
  lock.lockSync(true);
  await t.start({ flags: FOR_EVER });
  const formats = [];
  const onprogress = () => formats.push(formatInHeader(t)) === 1 && lock.close();
  await t.ok("write_file", { path: "fresh", content: "" }, { onprogress });
  assert.deepEqual([formats[0], formatInHeader(t)], [1, 2]);
});

scenario("a released server that outlives an upgrade refuses changes, and corrupts nothing", {
  files: { a: "0" },
  start: false,
  ignore: !RELEASED,
}, async (t) => {
  const released = await t.start({ command: JSON.parse(RELEASED) });
  const upgraded = await t.start();
  const large = (letter) => ({ path: "a", content: `${letter}\n`.repeat(200_000) });
  await released.ok("write_file", large("x"));
  await upgraded.ok("backup");
  await released.ok("write_file", large("y"));
  assert.equal((await upgraded.ok("backup")).data.changes.length, 2);
  await upgraded.ok("write_file", large("z"));
  assert.match((await released.call("write_file", large("w"))).error.message, /format 2/);
  for (const _change of [1, 2, 3]) await upgraded.ok("backup", { action: "undo_last", file_path: "a" });
  t.unchanged();
});

for (
  const [damage, inflict] of Object.entries({
    "cut short": (file) => fs.truncateSync(file, fs.statSync(file).size >> 1),
    overwritten: (file) => fs.writeFileSync(file, "not a database at all\n".repeat(100)),
  })
) {
  scenario(`a database that was ${damage} is called damaged, with the way out`, { files: { a: "0" } }, async (t) => {
    await t.ok("write_file", { path: "a", content: "1" });
    await t.server.close();
    inflict(`${t.store}/journal.db`);
    const { status, stdout } = runProgram(["doctor", `--backup-dir=${t.store}`, t.root]);
    assert.equal(status, 1);
    assert.match(stdout, /damaged.*move the store's folder aside/);
    await t.start();
    await t.ok("read_file", { path: "a" });
    const { message, hint } = await t.refused("write_file", { path: "a", content: "2" }, "IO");
    assert.match(`${message} ${hint}`, /damaged.*move the store's folder aside/);
  });
}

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
  "a store that is emptied and made again while the server runs is opened again",
  { ignore: Deno.build.os === "windows" },
  async (t) => {
    await t.ok("write_file", { path: "a", content: "1" });
    for (const name of fs.readdirSync(t.store)) fs.rmSync(`${t.store}/${name}`, { recursive: true });
    const first = t.server;
    await (await t.start()).ok("write_file", { path: "b", content: "" });
    t.server = first;
    await t.ok("write_file", { path: "a", content: "2" });
    await t.server.kill();
    await t.start();
    await t.ok("backup", { action: "undo_last" });
    t.holds("a", "1");
  },
);
