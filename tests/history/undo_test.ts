import assert from "node:assert/strict";
import fs from "node:fs";
import { scenario } from "../support/scenario.ts";
import { numberedLines } from "../support/tree.ts";

const write = (t, path, content, more = {}) => t.ok("write_file", { path, content, ...more });
const undo = (t, more = {}) => t.ok("backup", { action: "undo_last", ...more });

scenario("each undo steps back one change, until none is left", { files: { "a.txt": "0" } }, async (t) => {
  const { backup_id } = (await write(t, "a.txt", "1")).data;
  await write(t, "a.txt", "2", { mode: "append" });
  await write(t, "new/folder/b.txt", "");
  await undo(t);
  assert.ok(!t.exists("new"));
  await undo(t);
  t.holds("a.txt", "1");
  assert.equal((await undo(t)).data.undid, backup_id);
  t.unchanged();
  await t.refused("backup", { action: "undo_last" }, "NOT_FOUND");
});

scenario("a dry undo shows the diff and changes nothing", { files: { "a.txt": "old\n" } }, async (t) => {
  await write(t, "a.txt", "new\n");
  const { data } = await undo(t, { dry_run: true });
  assert.equal(data.status, "simulated");
  assert.match(data.verification_context, /-new\n\+old/);
  t.holds("a.txt", "new\n");
  await undo(t);
  t.unchanged();
});

scenario("undo reverses only its own lines of a file changed outside", {
  files: { "a.txt": numberedLines(9) },
}, async (t) => {
  await t.ok("edit_file", { path: "a.txt", old_text: "line 8", new_text: "agent" });
  t.write({ "a.txt": `person\n${t.read("a.txt")}` });
  const { data } = await undo(t);
  assert.match(data.note, /own lines/);
  t.holds("a.txt", `person\n${numberedLines(9)}`);
});

scenario("undo of an append keeps what others appended after it", { files: { log: "1\n" } }, async (t) => {
  await write(t, "log", "agent\n", { mode: "append" });
  fs.appendFileSync(t.at("log"), "daemon\n");
  await undo(t);
  t.holds("log", "1\ndaemon\n");
});

scenario("undo will not remove a new file that a person has since edited", {}, async (t) => {
  await write(t, "a.txt", "agent");
  t.write({ "a.txt": "person" });
  await t.refused("backup", { action: "undo_last" }, "CONFLICT");
  await undo(t, { force: true });
  t.unchanged();
});

scenario("undo keeps a new folder that has gained other files", {}, async (t) => {
  await write(t, "d/a.txt", "agent");
  t.write({ "d/b.txt": "person" });
  assert.match((await undo(t)).data.note, /kept/);
  assert.deepEqual(fs.readdirSync(t.at("d")), ["b.txt"]);
});

scenario("a server undoes another's change only when given the file", { files: { a: "0", b: "0" } }, async (t) => {
  const first = t.server;
  await write(t, "a", "1");
  await t.start();
  await write(t, "b", "1");
  await undo(t);
  await t.refused("backup", { action: "undo_last" }, "NOT_FOUND");
  await undo(t, { file_path: "a" });
  t.unchanged();
  assert.equal((await first.call("backup", { action: "undo_last" })).error.code, "NOT_FOUND");
});

scenario(
  "the list is newest first, filters, pages and marks what was undone",
  { files: { "src/a": "0" } },
  async (t) => {
    await t.ok("edit_file", { path: "src/a", old_text: "0", new_text: "1" });
    await write(t, "b", "1");
    await undo(t);
    const list = async (args) => (await t.ok("backup", args)).data;
    const brief = ({ changes }) => changes.map((change) => [change.operation, ...change.paths, change.undone === true]);
    assert.deepEqual(brief(await list({})), [["backup undo_last", "b", false], ["write_file", "b", true], [
      "edit_file",
      "src/a",
      false,
    ]]);
    assert.deepEqual(brief(await list({ filter_path: "src" })), [["edit_file", "src/a", false]]);
    assert.deepEqual(brief(await list({ filter_operation: "write" })), [["write_file", "b", true]]);
    assert.equal((await list({ newer_than_hours: 1e-9 })).status, "empty");
    const page = await list({ limit: 2 });
    assert.equal(page.hidden_count, 1);
    assert.deepEqual(brief(await list({ offset: page.continuation.next_offset })), [["edit_file", "src/a", false]]);
  },
);

scenario("a write of the same bytes is no step of undo", { files: { a: "same" } }, async (t) => {
  const { data } = await write(t, "a", "same");
  assert.equal(data.backup_id, undefined);
  assert.equal((await t.ok("backup")).data.status, "empty");
});

scenario("without a usable store, reads work and changes say why not", {
  files: { a: "1", "../blocked": "a file" },
  start: false,
}, async (t) => {
  await t.start({ store: `${t.base}/blocked/store` });
  await t.ok("read_file", { path: "a" });
  assert.match((await t.refused("write_file", { path: "a", content: "2" }, "IO")).hint, /--backup-dir/);
});
