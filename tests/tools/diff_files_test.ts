import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import fs from "node:fs";
import { scenario } from "../support/scenario.ts";
import { numberedLines } from "../support/tree.ts";

const compare = async (scene, args) => (await scene.ok("diff_files", { path_a: "a", path_b: "b", ...args })).data;

scenario("what a diff cannot show is said in words", { files: { a: "é\n" } }, async (scene) => {
  for (
    const [b, note] of [
      ["é\r\n", /only in line endings \(LF → CRLF\)/],
      [Buffer.from("\ufeffé\n", "utf16le"), /only in encoding \(utf-8 → utf-16le with BOM\)/],
      [Buffer.from([0xc3, 0, 1, 0, 0]), /Binary.* 3 and 5 bytes.* offset 1/],
    ]
  ) {
    scene.write({ b });
    const data = await compare(scene);
    assert.deepEqual([data.identical, data.diff], [false, ""]);
    assert.match(data.note, note);
  }
  assert.equal((await compare(scene, { path_b: "a" })).identical, true);
  await scene.refused("diff_files", { path_a: "a" }, "VALIDATION");
  await scene.refused("diff_files", { path_a: "a", path_b: "." }, "NOT_A_FILE");
});

scenario("huge files are compared by their bytes", { files: { a: "", b: "" } }, async (scene) => {
  for (const name of ["a", "b"]) fs.truncateSync(scene.at(name), 70e6);
  assert.equal((await compare(scene)).identical, true);
  fs.appendFileSync(scene.at("b"), "x");
  assert.match((await compare(scene)).note, /over 64 MB.*offset 70000000/);
});

scenario("the pages of a long diff add up to a patch", {
  files: { a: numberedLines(6000), b: numberedLines(6000, (n) => `"é" ${n}`) },
}, async (scene) => {
  const pages = [];
  for (let offset = 0; offset !== undefined; offset = pages.at(-1).continuation?.next_offset) {
    pages.push(await compare(scene, { offset }));
  }
  assert.ok(pages.length > 2 && pages.every((page) => Buffer.byteLength(JSON.stringify(page)) <= 40 * 1024));
  await scene.ok("apply_patch", { path: "a", patch: pages.map(({ diff }) => diff).join("") });
  scene.holds("a", scene.read("b"));
});

scenario("against the backup shows the newest change of any kind", { files: { other: "o\n" } }, async (scene) => {
  const after = async (tool, args) => {
    await scene.ok(tool, args);
    const { data } = await scene.ok("diff_files", { path: "f", against: "backup" });
    return data.diff.split("\n").slice(3).join("|");
  };
  await scene.refused("diff_files", { path: "other", against: "backup" }, "NOT_FOUND");
  assert.equal(await after("write_file", { path: "f", content: "a\n" }), "+a|");
  assert.equal(await after("write_file", { path: "f", content: "b\n", mode: "append" }), " a|+b|");
  assert.equal(await after("backup", { action: "undo_last" }), " a|-b|");
  assert.equal(await after("move_file", { source_path: "other", dest_path: "f", overwrite: true }), "-a|+o|");
  assert.equal(await after("delete_file", { path: "f" }), "-o|");
});
