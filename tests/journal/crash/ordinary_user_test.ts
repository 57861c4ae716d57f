// The real server without root's power to write anywhere.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { scenario } from "../../support/scenario.ts";
import { serverCommand } from "../../support/server.ts";
import { add, UNDO, update } from "./support/changes.ts";
import { obstacle, titled, tmpfs } from "./support/mounts.ts";

const [USER, OTHER] = [54321, 54322];
/** It may still read everything, since the program under test can lie in a folder that is private to the tester. */
const AS_USER = [
  `--reuid=${USER}`,
  `--regid=${USER}`,
  "--clear-groups",
  "--inh-caps=+dac_read_search",
  "--ambient-caps=+dac_read_search",
];
const SKIP = obstacle("needs root, to mount and to run setpriv", () => execFileSync("setpriv", [...AS_USER, "true"]));

/** `modes` maps a path to its mode and, if that is not the server's user, its owner. */
function asUser(name, { files, modes, farStore }, body) {
  scenario(titled(name, SKIP), { files, start: false, ignore: Boolean(SKIP) }, async (scene) => {
    fs.mkdirSync(scene.store);
    using _store = farStore ? tmpfs(scene.store) : undefined;
    execFileSync("chown", ["-R", `${USER}:${USER}`, scene.base]);
    for (const [name, [mode, owner = USER]] of Object.entries(modes)) {
      fs.chownSync(scene.at(name), owner, owner);
      fs.chmodSync(scene.at(name), mode);
    }
    scene.initial = scene.snapshot();
    await scene.start({ command: ["setpriv", ...AS_USER, ...serverCommand()] });
    await body(scene);
  });
}

asUser("another user's writable file keeps its owner, and an unwritable file is refused", {
  files: { "shared.txt": "old\n", "theirs.txt": "old\n", "frozen.txt": "old\n" },
  modes: { "shared.txt": [0o666, OTHER], "theirs.txt": [0o644, OTHER], "frozen.txt": [0o444] },
}, async (scene) => {
  await scene.refused("write_file", { path: "frozen.txt", content: "new\n" }, "NOT_ALLOWED");
  await scene.refused("write_file", { path: "theirs.txt", content: "new\n" }, "IO");
  const patch = update("shared.txt", "old", "new") + update("theirs.txt", "old", "new");
  await scene.refused("apply_patch", { path: ".", patch }, "IO");
  await scene.ok("write_file", { path: "shared.txt", content: "new\n" });
  scene.holds("shared.txt", "new\n");
  assert.equal(fs.statSync(scene.at("shared.txt")).uid, OTHER);
  await scene.ok(...UNDO);
  scene.unchanged();
});

asUser("in an unwritable folder a file can be edited, but not made, moved or deleted", {
  files: { "closed/a.txt": "old\n", "b.txt": "old\n" },
  modes: { closed: [0o555] },
}, async (scene) => {
  const patch = update("b.txt", "old", "new") + add("closed/new.txt", "new");
  await scene.refused("apply_patch", { path: ".", patch }, "IO");
  await scene.refused("move_file", { source_path: "closed/a.txt", dest_path: "b.txt", overwrite: true }, "IO");
  await scene.refused("delete_file", { paths: ["b.txt", "closed/a.txt"] }, "IO");
  await scene.ok("write_file", { path: "closed/a.txt", content: "new\n" });
  scene.holds("closed/a.txt", "new\n");
  await scene.ok(...UNDO);
  scene.unchanged();
});

for (const farStore of [false, true]) {
  asUser(`a tree with a read-only folder is deleted whole, with the store on ${farStore ? "another" : "its"} device`, {
    files: { "tree/frozen/a.txt": "a\n" },
    modes: { "tree/frozen": [0o555], "tree/frozen/a.txt": [0o444] },
    farStore,
  }, async (scene) => {
    await scene.ok("delete_file", { path: "tree" });
    assert.deepEqual(scene.snapshot(), {});
    await scene.ok(...UNDO);
    scene.unchanged();
    await scene.ok("delete_file", { path: "tree", permanent: true });
    assert.deepEqual(scene.snapshot(), {});
  });
}

asUser("the copy of a read-only folder can be undone and redone", {
  files: { "frozen/a.txt": "a\n" },
  modes: { frozen: [0o555] },
}, async (scene) => {
  await scene.ok("copy_file", { source_path: "frozen", dest_path: "twin" });
  const copied = scene.snapshot();
  await scene.ok(...UNDO);
  scene.unchanged();
  await scene.ok("backup", { action: "redo" });
  assert.deepEqual(scene.snapshot(), copied);
});

asUser("a tree that could be only partly removed is not deleted at all", {
  files: { "tree/mine.txt": "mine\n", "tree/theirs/a.txt": "a\n" },
  modes: { "tree/theirs": [0o755, OTHER] },
  farStore: true,
}, async (scene) => {
  for (const permanent of [true, false]) {
    const { message } = await scene.refused("delete_file", { path: "tree", permanent }, "IO");
    assert.match(message, /tree\/theirs belongs to another user/);
  }
});
