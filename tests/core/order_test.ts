import assert from "node:assert/strict";
import fs from "node:fs";
import { pathToFileURL } from "node:url";
import { scenario } from "../support/scenario.ts";
import { manyFiles, whenFolder } from "../support/tree.ts";

const append = (t, content, path = "log", options) => t.ok("write_file", { path, content, mode: "append" }, options);
const copyBegun = (t, entries) => whenFolder(t.root, () => fs.readdirSync(t.root).length > entries);

scenario("changes take effect in the order sent, whatever each tool must load first", {
  files: { ...manyFiles(8, "line of text 123\n".repeat(60_000), "big/"), "a.txt": "0\n" },
  flags: ["--shell"],
}, async (t) => {
  await Promise.all([
    t.ok("search_files", { path: "big", pattern: "\\d{5}", include_content: true }),
    t.ok("bash", { command: "echo 1 >> a.txt" }),
    t.ok("backup", { action: "checkpoint", name: "one" }),
    t.ok("apply_patch", { path: "a.txt", patch: "--- a/a.txt\n+++ b/a.txt\n@@ -1,2 +1,3 @@\n 0\n 1\n+2\n" }),
    t.ok("edit_file", { path: "a.txt", old_text: "2", new_text: "two" }),
    t.ok("move_file", { source_path: "a.txt", dest_path: "b.txt" }),
    append(t, "3\n", "b.txt"),
  ]);
  t.holds("b.txt", "0\n1\ntwo\n3\n");
  await t.ok("backup", { action: "rollback", name: "one" });
  t.holds("a.txt", "0\n1\n");
});

scenario("a change does not overtake one that waits for the client's roots", { start: false }, async (t) => {
  const [asked, firstAnswer] = [Promise.withResolvers(), Promise.withResolvers()];
  const roots = { roots: [{ uri: pathToFileURL(t.root).href }] };
  let questions = 0;
  const listRoots = () => {
    if (++questions === 1) return firstAnswer.promise;
    asked.resolve();
    return roots;
  };
  const { client } = await t.start({ roots: [], listRoots });
  const first = append(t, "1");
  await client.sendRootsListChanged();
  const second = append(t, "2");
  await asked.promise;
  await client.ping();
  await client.ping();
  firstAnswer.resolve(roots);
  await Promise.all([first, second]);
  t.holds("log", "12");
});

scenario("a change that waits for approval gives up its place", { files: { old: "" }, start: false }, async (t) => {
  const answer = Promise.withResolvers();
  await t.start({ flags: ["--confirm=destructive"], elicit: () => answer.promise });
  const waiting = t.ok("delete_file", { path: "old" });
  await append(t, "1");
  assert.ok(t.exists("old"));
  answer.resolve({ action: "accept" });
  await waiting;
  assert.ok(!t.exists("old"));
});

scenario("a change that fails or is cancelled in the queue neither blocks nor reorders the rest", {
  files: manyFiles(300, "x", "big/"),
}, async (t) => {
  const controller = new AbortController();
  const calls = [
    t.ok("copy_file", { source_path: "big", dest_path: "twin" }),
    assert.rejects(append(t, "cancelled", "log", { signal: controller.signal })),
    t.call("edit_file", { path: "absent", old_text: "a", new_text: "b" }),
    append(t, "y", "twin/0299.txt"),
  ];
  controller.abort();
  await Promise.all(calls);
  t.holds("twin/0299.txt", "xy");
  assert.ok(!t.exists("log"));
});

scenario("reads do not wait for a copy", {
  files: { ...manyFiles(800, "x", "big/"), "small.txt": "x" },
}, async (t) => {
  const reads = () =>
    Promise.all([
      t.ok("read_file", { path: "small.txt" }),
      t.ok("list_directory", { path: "." }),
      t.ok("backup", { action: "list" }),
    ]);
  await reads();
  const copy = t.ok("copy_file", { source_path: "big", dest_path: "twin" });
  await copyBegun(t, 2);
  await reads();
  assert.ok(!t.exists("twin"), "the reads were answered only after the copy");
  await copy;
});
