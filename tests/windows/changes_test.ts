import assert from "node:assert/strict";
import fs from "node:fs";
import { padded } from "../search/padding.ts";
import { hold, SHARE, undo, windowsScenario } from "./support.ts";

const files = { "Notes.txt": "one\r\ntwo\r\n" };
const edit = ["edit_file", { path: "Notes.txt", old_text: "one", new_text: "1" }];

windowsScenario("an edit keeps CRLF and the name's letter case", { files }, async (t) => {
  await t.ok("edit_file", { path: "NOTES.TXT", old_text: "one\ntwo", new_text: "1\n2\n3" });
  t.holds("Notes.txt", "1\r\n2\r\n3\r\n");
  await t.ok("write_file", { path: "notes.txt", content: "a\nb\n" });
  t.holds("Notes.txt", "a\r\nb\r\n");
  assert.deepEqual(fs.readdirSync(t.root), ["Notes.txt"]);
});

windowsScenario("a rename may change only the letter case", { files: { ...files, "src/a": "a" } }, async (t) => {
  await t.ok("move_file", { source_path: "Notes.txt", dest_path: "NOTES.txt" });
  await t.ok("move_file", { source_path: "src", dest_path: "Src" });
  assert.deepEqual(Object.keys(t.snapshot()), ["NOTES.txt", "Src", "Src/a"]);
  await undo(t);
  await undo(t);
  t.unchanged();
});

windowsScenario("the trash gives back files and folders", { files: { ...files, "d/e/f": "f" } }, async (t) => {
  const { data } = await t.ok("delete_file", { path: "notes.TXT" });
  await t.ok("delete_file", { path: "D" });
  assert.deepEqual(t.snapshot(), {});
  await undo(t);
  await t.ok("backup", { action: "restore_trash", sd_id: data.sd_id });
  t.unchanged();
});

windowsScenario("undo and a permanent delete leave nothing behind", { files: { "d/e/f": "f" } }, async (t) => {
  await t.ok("write_file", { path: "new/a.txt", content: "a" });
  await undo(t);
  t.unchanged();
  await t.ok("delete_file", { path: "d", permanent: true });
  assert.deepEqual(t.snapshot(), {});
});

windowsScenario("a file that another program holds is LOCKED until it lets go", { files }, async (t) => {
  const changes = [
    edit,
    ["write_file", { path: "Notes.txt", content: "x", mode: "append" }],
    ["move_file", { source_path: "Notes.txt", dest_path: "new/Moved.txt" }],
    ["delete_file", { path: "Notes.txt" }],
  ];
  {
    using _held = hold(t.at("Notes.txt"), SHARE.read);
    for (const change of changes) assert.equal((await t.refused(...change, "LOCKED")).retryable, true);
  }
  await t.ok(...edit);
  t.holds("Notes.txt", "1\r\ntwo\r\n");
});

windowsScenario("a file that may not even be read is LOCKED, and a search goes past it", {
  files: { ...files, "other.txt": "one\n" },
}, async (t) => {
  using _held = hold(t.at("Notes.txt"), SHARE.nothing);
  assert.equal((await t.call("read_file", { path: "Notes.txt" })).error.code, "LOCKED");
  const { data } = await t.ok("search_files", { pattern: "one", include_content: true });
  assert.deepEqual(data.matches.map((match) => match.path), ["other.txt"]);
});

windowsScenario("a file that its holder lets others write is changed in place", { files }, async (t) => {
  using _held = hold(t.at("Notes.txt"), SHARE.read | SHARE.write);
  await t.ok(...edit);
  t.holds("Notes.txt", "1\r\ntwo\r\n");
  await undo(t);
  t.unchanged();
});

windowsScenario("a read-only file is not rewritten, but may be copied and deleted", { files }, async (t) => {
  fs.chmodSync(t.at("Notes.txt"), 0o444);
  const before = t.snapshot();
  for (const change of [edit, ["write_file", { path: "Notes.txt", content: "x" }]]) {
    await t.refused(...change, "NOT_ALLOWED");
  }
  await t.ok("copy_file", { source_path: "Notes.txt", dest_path: "d/Copy.txt" });
  assert.equal(t.snapshot()["d/Copy.txt"], before["Notes.txt"]);
  await t.ok("delete_file", { path: "d", permanent: true });
  assert.deepEqual(t.snapshot(), before);
});

windowsScenario("a large search unpacks rg.exe and finds every file", {
  files: padded({ "Src/Café.txt": "hay\r\na needle\r\n", "Src/Deep/b.txt": "needle", "Src/c.txt": "hay" }),
}, async (t) => {
  const { data } = await t.ok("search_files", { pattern: "needle$", include_content: true });
  assert.deepEqual(data.matches, [
    { path: "Src/Café.txt", line: 2, text: "a needle" },
    { path: "Src/Deep/b.txt", line: 1, text: "needle" },
  ]);
  assert.ok(fs.readdirSync(t.store).some((name) => name.endsWith("-rg.exe")));
  assert.doesNotMatch(t.server.stderr, /ripgrep/);
});
