// The real server on full disks, across devices and on a bind mount.
import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { scenario } from "../../support/scenario.ts";
import { link, snapshot, writeTree } from "../../support/tree.ts";
import { add, UNDO, update } from "./support/changes.ts";
import { bind, fill, NO_MOUNTS, titled, tmpfs } from "./support/mounts.ts";

const mounted = (name, files, body) =>
  scenario(titled(name, NO_MOUNTS), { files, start: false, ignore: Boolean(NO_MOUNTS) }, body);
const text = (kilobytes) => randomBytes(kilobytes * 512).toString("hex");

async function refusedForSpace(scene, call) {
  const { message, hint } = await scene.refused(...call, "IO");
  assert.match(hint, /Free some space/, message);
}

mounted("a full root refuses each change whole, and takes it once there is room", {}, async (scene) => {
  using _root = tmpfs(scene.root, "1m");
  scene.write({ "a.txt": "a\n", "linked.txt": "linked\n", "app.log": "log\n", "tree/big": text(40), spare: text(8) });
  fs.linkSync(scene.at("linked.txt"), scene.at("twin.txt"));
  await scene.start();
  fill(scene.at("filler"));
  // With a little room, each change gets part of the way.
  fs.rmSync(scene.at("spare"));
  const calls = [
    ["apply_patch", { path: ".", patch: update("a.txt", "a", "b") + add("more/z.txt", text(40)) }],
    ["write_file", { path: "new/folder/file.txt", content: text(40) }],
    ["write_file", { path: "a.txt", content: text(40) }],
    ["write_file", { path: "linked.txt", content: text(40) }],
    ["write_file", { path: "app.log", content: text(40), mode: "append" }],
    ["copy_file", { source_path: "tree", dest_path: "copy" }],
  ];
  for (const call of calls) await refusedForSpace(scene, call);
  assert.equal((await scene.ok("backup", { action: "list" })).data.status, "empty");
  await scene.ok("delete_file", { path: "filler", permanent: true });
  for (const call of calls) await scene.ok(...call);
});

mounted("a full store refuses each change whole, and takes it once there is room", {
  "a.txt": "a\n",
  "b.txt": "b\n",
  "big.txt": text(300),
}, async (scene) => {
  using _store = tmpfs(scene.store, "4m");
  await scene.start();
  await scene.ok("write_file", { path: "first.txt", content: "first\n" });
  fill(path.join(scene.store, "filler"));
  const calls = [
    ["write_file", { path: "a.txt", content: text(100) }],
    ["write_file", { path: "big.txt", content: "small\n" }],
    ["delete_file", { path: "b.txt" }],
  ];
  for (const call of calls) await refusedForSpace(scene, call);
  await scene.ok("read_file", { path: "a.txt" });
  fs.rmSync(path.join(scene.store, "filler"));
  for (const call of calls) await scene.ok(...call);
  for (let step = 0; step <= calls.length; step++) await scene.ok(...UNDO);
  scene.unchanged();
});

mounted("a store that fills up at any point of a change leaves the files as they were", {
  "a.txt": "a\n",
  "b.txt": text(8),
}, async (scene) => {
  using _store = tmpfs(scene.store, "4m");
  await scene.start();
  await scene.ok("write_file", { path: "first.txt", content: "first\n" });
  const before = scene.snapshot();
  const filler = path.join(scene.store, "filler");
  const outcomes = new Set();
  for (let pages = 0; pages < 24; pages++) {
    fill(filler);
    fs.truncateSync(filler, fs.statSync(filler).size - pages * 4096);
    const { error } = await scene.call("move_file", { source_path: "a.txt", dest_path: "b.txt", overwrite: true });
    outcomes.add(error?.code ?? "applied");
    if (error) assert.deepEqual(scene.snapshot(), before, error.message);
    fs.rmSync(filler);
    await (error ? scene.ok("create_directory", { path: "." }) : scene.ok(...UNDO));
    assert.deepEqual(scene.snapshot(), before);
  }
  assert.deepEqual([...outcomes], ["IO", "applied"]);
});

mounted("on a full disk that holds both root and store, undo and cleanup still work", {}, async (scene) => {
  using disk = tmpfs(scene.at("disk"), "24m");
  const old = text(2000);
  writeTree(disk.point, { "root/a.txt": "a\n", "root/big.txt": old });
  const start = () => scene.start({ roots: [scene.at("disk/root")], store: scene.at("disk/store") });
  await start();
  for (let round = 0; round < 30; round++) await scene.ok("write_file", { path: "a.txt", content: text(100) });
  await scene.ok("write_file", { path: "big.txt", content: text(2000) });
  await scene.server.close();
  fill(scene.at("disk/filler"));
  await start();
  await scene.ok(...UNDO);
  scene.holds("disk/root/big.txt", old);

  await scene.server.close();
  fs.truncateSync(scene.at("disk/filler"), fs.statSync(scene.at("disk/filler")).size - 2 * 1024 ** 2);
  await start();
  await scene.ok("write_file", { path: "a.txt", content: "small\n" });
  fill(scene.at("disk/filler"));
  await scene.ok("backup", { action: "cleanup", older_than_days: 0, dry_run: false });
  await scene.ok("write_file", { path: "new.txt", content: text(1000) });
});

const TREE = { "tree/a.txt": "a\n", "tree/sub/run.sh": "run\n", "tree/to-a": link("a.txt"), "tree/lost": link("no") };

/** Returns a check that a folder is that same tree. */
function decorate(top) {
  const at = (name) => path.join(top, name);
  fs.linkSync(at("a.txt"), at("sub/twin.txt"));
  fs.chmodSync(at("sub/run.sh"), 0o751);
  fs.chownSync(at("sub/run.sh"), 1234, 5678);
  fs.chmodSync(at("sub"), 0o2750);
  const names = ["a.txt", "sub/run.sh", "sub", "."];
  names.forEach((name, index) => fs.utimesSync(at(name), 1e9, 1e9 + index));
  const describe = (folder) => [
    snapshot(folder),
    names.map((name) => fs.statSync(path.join(folder, name))).map(({ mtimeMs, uid, gid }) => [mtimeMs, uid, gid]),
    fs.statSync(path.join(folder, "a.txt")).ino === fs.statSync(path.join(folder, "sub/twin.txt")).ino,
  ];
  const original = describe(top);
  return (folder) => assert.deepEqual(describe(folder), original);
}

mounted("a move across devices, and its undo, keep modes, owners, links and times", TREE, async (scene) => {
  using far = tmpfs(scene.at("far"));
  const assertSame = decorate(scene.at("tree"));
  await scene.start();
  await scene.ok("move_file", { source_path: "tree", dest_path: "far/tree" });
  assertSame(scene.at("far/tree"));
  assert.deepEqual([fs.readdirSync(scene.root), fs.readdirSync(far.point)], [["far"], ["tree"]]);
  await scene.ok(...UNDO);
  assertSame(scene.at("tree"));
  assert.deepEqual(fs.readdirSync(far.point), []);
});

mounted("a trash on another device gives back modes, owners, links and times", TREE, async (scene) => {
  using _store = tmpfs(scene.store);
  const assertSame = decorate(scene.at("tree"));
  await scene.start();
  await scene.ok("delete_file", { path: "tree" });
  assert.deepEqual(scene.snapshot(), {});
  await scene.ok(...UNDO);
  assertSame(scene.at("tree"));
});

mounted("over 10,000 files are too many for a trash on another device", {}, async (scene) => {
  using _root = tmpfs(scene.root);
  writeTree(scene.at("many"), Object.fromEntries(Array.from({ length: 10_001 }, (_, index) => [index, ""])));
  await scene.start();
  const { error } = await scene.call("delete_file", { path: "many" });
  assert.equal(error?.code, "TOO_LARGE");
  assert.match(error.hint, /permanent/);
  assert.equal(fs.readdirSync(scene.at("many")).length, 10_001);
  await scene.ok("delete_file", { path: "many", permanent: true });
  assert.deepEqual(scene.snapshot(), {});
});

mounted("a bind-mounted file is edited in place, and cannot be moved or deleted", {
  "source.conf": "port = 80\n",
  "mounted.conf": "",
}, async (scene) => {
  using _file = bind(scene.at("source.conf"), scene.at("mounted.conf"));
  const before = scene.snapshot();
  await scene.start();
  await scene.ok("edit_file", { path: "mounted.conf", old_text: "80", new_text: "8080" });
  scene.holds("source.conf", "port = 8080\n");
  await scene.refused("delete_file", { path: "mounted.conf" }, "IO");
  await scene.refused("move_file", { source_path: "mounted.conf", dest_path: "new/name" }, "IO");
  await scene.ok(...UNDO);
  assert.deepEqual(scene.snapshot(), before);
});
