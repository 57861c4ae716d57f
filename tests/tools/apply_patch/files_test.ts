import assert from "node:assert/strict";
import { scenario } from "../../support/scenario.ts";

const edit = (name, from, to) => `--- a/${name}\n+++ b/${name}\n@@ -1 +1 @@\n-${from}\n+${to}\n`;
const rename = (from, to) => `diff --git a/${from} b/${to}\nrename from ${from}\nrename to ${to}\n`;
const remove = (name, line) => `--- a/${name}\n+++ /dev/null\n@@ -1 +0,0 @@\n-${line}\n`;
const files = { x: "1\n", y: "1\n", z: "3\n", "d/e/x": "1\n" };

scenario("a patch for other files never hits the file in path", { files }, async (scene) => {
  for (const patch of [edit("y", 1, 2), edit("d/e/x", 1, 2), edit("x", 1, 2) + edit("y", 1, 2)]) {
    await scene.refused("apply_patch", { path: "x", patch }, "PATCH_FAILED");
  }
  await scene.refused("apply_patch", { path: ".", patch: "@@\n-1\n+2\n" }, "PATCH_FAILED");
  await scene.refused("apply_patch", { path: ".", patch: "--- x\n+++ y\n@@\n-1\n+2\n" }, "PATCH_FAILED");
  await scene.ok("apply_patch", { path: "d/e", patch: edit("x", 1, 2) });
  assert.deepEqual([scene.read("x"), scene.read("d/e/x")], ["1\n", "2\n"]);
});

scenario("renames may swap and chain, and one undo takes them back", { files }, async (scene) => {
  await scene.ok("apply_patch", { path: ".", patch: rename("x", "z") + rename("z", "x") });
  assert.deepEqual([scene.read("x"), scene.read("z")], ["3\n", "1\n"]);
  await scene.ok("backup", { action: "undo_last" });
  await scene.ok("apply_patch", { path: ".", patch: rename("y", "z") + rename("z", "w") + rename("d/e/x", "d") });
  assert.deepEqual(Object.keys(scene.snapshot()), ["d", "w", "x", "z"]);
  assert.deepEqual([scene.read("z"), scene.read("w")], ["1\n", "3\n"]);
  await scene.ok("backup", { action: "undo_last" });
  scene.unchanged();
  await scene.refused("apply_patch", { path: ".", patch: rename("x", "y") }, "EXISTS");
});

scenario("a second part for one file builds on the first", { files }, async (scene) => {
  await scene.ok("apply_patch", { path: ".", patch: edit("x", 1, 2) + edit("./x", 2, 3) });
  scene.holds("x", "3\n");
});

scenario("counts that are too large do not swallow the next file", { files }, async (scene) => {
  await scene.ok("apply_patch", { path: ".", patch: edit("x", 1, 2).replace("-1 +1", "-1,2 +1,2") + edit("y", 1, 4) });
  assert.deepEqual([scene.read("x"), scene.read("y")], ["2\n", "4\n"]);
});

scenario("a deletion must quote the whole file, which goes to the trash", {
  files: { ...files, long: "1\n2\n" },
}, async (scene) => {
  await scene.refused("apply_patch", { path: ".", patch: remove("long", 1) }, "PATCH_FAILED");
  const { data } = await scene.ok("apply_patch", { path: ".", patch: remove("d/e/x", 1) });
  assert.match(JSON.stringify(data), /sd-/);
  assert.equal(scene.exists("d"), false);
});

scenario("what cannot be applied is refused, not skipped", { files }, async (scene) => {
  for (
    const [part, reason] of [
      ["diff --git a/p b/p\nindex 1..2 100644\nBinary files a/p and b/p differ\n", /binary/],
      ["diff --git a/p b/p\nnew file mode 100644\nGIT binary patch\nliteral 1\n", /binary/],
      [
        `diff --git a/m b/m\nindex 1..2 160000\n${edit("m", "Subproject commit 1", "Subproject commit 2")}`,
        /submodule/,
      ],
      ["Only in new: p\n", /leaves out/],
      ["diff --cc y\n", /merge/],
      ["*** Delete File: y\n", /envelope/],
      ["\n*** Begin Patch\n*** Delete File: y\n*** End Patch\n", /envelope/],
    ]
  ) {
    const error = await scene.refused("apply_patch", { path: ".", patch: edit("x", 1, 2) + part }, "PATCH_FAILED");
    assert.match(error.message, reason);
  }
});

scenario("a patch obeys the roots, the rules and expected_hash", { files }, async (scene) => {
  const add = (name) => `--- /dev/null\n+++ b/${name}\n@@ -0,0 +1 @@\n+new\n`;
  const link = "diff --git a/l b/l\nnew file mode 120000\n--- /dev/null\n+++ b/l\n@@ -0,0 +1 @@\n+../outside\n";
  await scene.refused("apply_patch", { path: ".", patch: link + add("l/new") }, "NOT_ALLOWED");
  await scene.refused("apply_patch", { path: ".", patch: add(".git/hooks/x") }, "NOT_ALLOWED");
  await scene.refused("apply_patch", { path: ".", patch: add(".env") }, "SECRET_DENIED");
  await scene.refused(
    "apply_patch",
    { path: ".", patch: edit("x", 1, 2), expected_hash: "0".repeat(16) },
    "OCC_MISMATCH",
  );
});

scenario("two names in a plain header do not rename, and the result says so", { files }, async (scene) => {
  const { data } = await scene.ok("apply_patch", { path: ".", patch: "--- a/x\n+++ b/w\n@@\n-1\n+2\n" });
  assert.match(data.note, /in place.*x → w/);
  scene.holds("x", "2\n");
});

scenario("an emptied folder beside the base stays, even if its name starts with the base's", {
  files: { "lib/x": "1\n", "lib2/x": "1\n" },
}, async (scene) => {
  await scene.ok("apply_patch", { path: "lib", patch: remove("../lib2/x", 1) });
  assert.deepEqual([scene.exists("lib2/x"), scene.exists("lib2")], [false, true]);
});
