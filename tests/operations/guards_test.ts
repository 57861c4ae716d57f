import assert from "node:assert/strict";
import fs from "node:fs";
import { scenario } from "../support/scenario.ts";
import { link, numberedLines } from "../support/tree.ts";

const swap = (old_text, new_text, more) => ({ path: "f", old_text, new_text, ...more });
const CHANGES = [
  ["write_file", { content: "b\n" }],
  ["write_file", { content: "b\n", mode: "append" }],
  ["edit_file", { old_text: "a", new_text: "b" }],
  ["edit_file", { mode: "regex", pattern: "a", replacement: "b" }],
  ["edit_file", { start_line: 1, new_text: "b" }],
  ["edit_file", { anchor: "a", new_text: "b" }],
  ["multi_edit", { edits: [{ old_text: "a", new_text: "b" }] }],
];

scenario("every change of one file obeys expected_hash", {}, async (scene) => {
  const others = [["copy_file", { dest_path: "g" }], ["move_file", { dest_path: "h" }], ["delete_file", {}]];
  for (const [tool, more] of [...CHANGES, ...others]) {
    const args = { [more.dest_path ? "source_path" : "path"]: "f", ...more };
    scene.write({ f: "a\n" });
    const expected_hash = (await scene.ok("read_file", { path: "f" })).data.content_hash;
    scene.write({ f: "other\n" });
    await scene.refused(tool, { ...args, expected_hash }, "OCC_MISMATCH");
    scene.write({ f: "a\n" });
    await scene.ok(tool, { ...args, expected_hash });
  }
});

scenario("the hash of one edit serves the next", { files: { f: "a" } }, async (scene) => {
  const { data } = await scene.ok("edit_file", swap("a", "b"));
  await scene.ok("edit_file", swap("b", "c", { expected_hash: data.content_hash }));
  scene.holds("f", "c");
});

for (const mode of ["off", "warn", "block"]) {
  scenario(`--auto-occ=${mode} meets an outside change`, { flags: [`--auto-occ=${mode}`] }, async (scene) => {
    for (const [tool, more] of CHANGES) {
      const args = { path: "f", ...more };
      scene.write({ f: "a\n" });
      await scene.ok("read_file", { path: "f" });
      assert.equal((await scene.ok(tool, args)).data.external_change, undefined);
      await scene.ok("read_file", { path: "f" });
      scene.write({ f: "a\n+\n" });
      if (mode === "block") await scene.refused(tool, args, "HASH_REQUIRED");
      else assert.equal((await scene.ok(tool, args)).data.external_change, mode === "warn" || undefined);
    }
  });
}

scenario("the rewrite guard covers multi_edit and insertions", { files: { f: numberedLines(99) } }, async (scene) => {
  const [path, new_text] = ["f", numberedLines(99)];
  const edits = [{ old_text: "line 99", new_text }];
  await scene.refused("edit_file", { path, anchor: "line 99", new_text }, "REWRITE_BLOCKED");
  await scene.refused("multi_edit", { path, edits, force: true }, "REWRITE_BLOCKED");
  await scene.ok("multi_edit", { path, edits, allow_rewrite: true });
});

scenario("--bak leaves the old content, and undo takes it away", {
  files: { f: "a" },
  flags: ["--bak"],
}, async (scene) => {
  await scene.ok("edit_file", swap("a", "b"));
  await scene.ok("write_file", { path: "f", content: "c" });
  scene.holds("f.bak", "b");
  await scene.ok("backup", { action: "undo_last" });
  scene.holds("f.bak", "a");
  await scene.ok("backup", { action: "undo_last" });
  scene.unchanged();
});

for (const count of [1, 2]) {
  scenario(`edits sent at once to ${count} server(s) all land`, { start: false }, async (scene) => {
    scene.write({ f: numberedLines(24, (n) => `old ${n};`) });
    const servers = await Promise.all(Array.from({ length: count }, () => scene.start()));
    await Promise.all(Array.from({ length: 24 }, (_, n) => {
      return servers[n % count].ok("edit_file", swap(`old ${n + 1};`, `new ${n + 1};`));
    }));
    scene.holds("f", numberedLines(24, (n) => `new ${n};`));
  });
}

scenario("the mode and both kinds of link are kept", { posix: "modes and links" }, async (scene) => {
  scene.write({ f: "a\n", soft: link("f") });
  fs.chmodSync(scene.at("f"), 0o741);
  await scene.ok("edit_file", swap("a", "b", { path: "soft" }));
  fs.linkSync(scene.at("f"), scene.at("hard"));
  await scene.ok("write_file", { path: "soft", content: "c\n" });
  assert.deepEqual(scene.snapshot(), { f: "file 741 c\n", hard: "file 741 c\n", soft: "link f" });
});

scenario("the owner is kept (needs root)", { files: { f: "a" }, ignore: Deno.uid() !== 0 }, async (scene) => {
  fs.chownSync(scene.at("f"), 1234, 5678);
  await scene.ok("edit_file", swap("a", "b"));
  const { uid, gid } = fs.statSync(scene.at("f"));
  assert.deepEqual([uid, gid], [1234, 5678]);
});

scenario("a file without write permission is refused", { files: { f: "a\n" } }, async (scene) => {
  fs.chmodSync(scene.at("f"), 0o444);
  for (const [tool, args] of CHANGES) await scene.refused(tool, { path: "f", ...args }, "NOT_ALLOWED");
  fs.chmodSync(scene.at("f"), 0o644);
});

scenario("a binary file over 64 MB can only be appended to", { files: { f: "a\n" } }, async (scene) => {
  const size = 64 * 1024 ** 2 + 1;
  fs.truncateSync(scene.at("f"), size);
  for (const [tool, args] of CHANGES) {
    const { error } = await scene.call(tool, { path: "f", ...args });
    assert.equal(error?.code, args.mode === "append" ? undefined : "TOO_LARGE");
  }
  assert.equal(fs.statSync(scene.at("f")).size, size + 2);
});
