import assert from "node:assert/strict";
import fs from "node:fs";
import { scenario } from "../support/scenario.ts";

const files = { "d/a.pdf": "1", "d/old/a.pdf": "2", "d/b.tar.gz": "3", "d/README": "4", "d/.env": "KEY=1" };

scenario("a template sorts files into folders, as one change", { files }, async (t) => {
  for (const name of Object.keys(files)) fs.utimesSync(t.at(name), new Date(2021, 5, 5), new Date(2021, 5, 5));
  const rename = { path: "d", mode: "template", to: "{year}-{month}-{day}/{ext}/{name}.{ext}", recursive: true };
  await t.refused("batch_operations", { rename }, "EXISTS");
  await t.refused("batch_operations", { rename: { ...rename, to: "{type}/{name}" } }, "VALIDATION");
  const sort = () => t.ok("batch_operations", { rename: { ...rename, on_conflict: "number" } });
  assert.equal((await sort()).data.renamed, 4);
  const sorted = { "pdf/a.pdf": "1", "pdf/a (2).pdf": "2", "tar.gz/b.tar.gz": "3", "README": "4", "../.env": "KEY=1" };
  for (const [name, content] of Object.entries(sorted)) t.holds(`d/2021-06-05/${name}`, content);
  assert.equal((await sort()).data.renamed, 0);
  await t.ok("backup", { action: "undo_last" });
  t.unchanged();
  const { data } = await t.ok("batch_operations", { rename: { path: "d", mode: "template", to: "{ext}/" } });
  assert.deepEqual([data.renamed, data.protected_count], [2, 1]);

  t.write({ "n/p10.jpg": "10", "n/p2.jpg": "2", "n/x.tar.gz": "x" });
  await t.ok("batch_operations", { rename: { path: "n", mode: "template", to: "{n}.{ext}", padding: 1 } });
  await t.ok("batch_operations", { rename: { path: "n", mode: "add_suffix", suffix: "-b" } });
  assert.deepEqual(["1-b.jpg", "2-b.jpg", "3-b.tar.gz"].map((name) => t.read(`n/${name}`)), ["2", "10", "x"]);
});

scenario("two folders are compared, within the rules", { start: false }, async (t) => {
  t.write({ "../rules.json": JSON.stringify({ version: 1, rules: [{ pattern: "hidden", level: "hidden" }] }) });
  await t.start({ flags: ["--deny=closed", `--file-security-config=${t.at("../rules.json")}`] });
  t.write({ "a/same": "s", "a/d/f": "1", "a/gone/x": "", "a/kind": "", "a/hidden": "", "a/closed": "1" });
  t.write({ "b/same": "s", "b/d/f": "2", "b/new": "", "b/kind/x": "", "b/closed": "2" });
  const { data } = await t.ok("diff_files", { path_a: "a", path_b: "b" });
  assert.equal(data.diff, "differs: d/f\nonly in a: gone/\na file in a, a folder in b: kind\nonly in b: new\n");
  assert.deepEqual([data.status, data.identical], ["partial", false]);
  assert.match(data.note, /protected: closed/);
  assert.ok((await t.ok("diff_files", { path_a: "a/gone", path_b: "b/kind" })).data.identical);
});

scenario(
  "a copy keeps holes and a setgid folder's group, and a write can make a program",
  { posix: "modes" },
  async (t) => {
    const mode = (name) => fs.statSync(t.at(name)).mode & 0o7777;
    t.write({ "from/disk.img": "x", "team/keep": "", "old.sh": "a" });
    fs.truncateSync(t.at("from/disk.img"), 3_000_001);
    fs.appendFileSync(t.at("from/disk.img"), "y");
    fs.truncateSync(t.at("from/disk.img"), 4 * 1024 ** 2);
    fs.chmodSync(t.at("team"), 0o2775);
    await t.ok("copy_file", { source_path: "from", dest_path: "team/copy" });
    assert.ok(fs.readFileSync(t.at("team/copy/disk.img")).equals(fs.readFileSync(t.at("from/disk.img"))));
    assert.ok(fs.statSync(t.at("team/copy/disk.img")).blocks <= fs.statSync(t.at("from/disk.img")).blocks + 64);
    assert.equal(mode("team/copy") & 0o2000, 0o2000);

    fs.chmodSync(t.at("old.sh"), 0o640);
    for (const path of ["new.sh", "old.sh"]) await t.ok("write_file", { path, content: "b", executable: true });
    assert.deepEqual([mode("new.sh"), mode("old.sh")], [0o755, 0o750]);
    await t.ok("backup", { action: "undo_last" });
    assert.deepEqual([mode("old.sh"), t.read("old.sh")], [0o640, "a"]);
  },
);
