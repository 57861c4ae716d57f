// Volumes whose inode numbers are too large for a double, or that refuse a sync.
import assert from "node:assert/strict";
import fs from "node:fs";
import { append, createFile, writeAt } from "../../../src/disk/changing/files.ts";
import { scenario } from "../../support/scenario.ts";
import { writeTree } from "../../support/tree.ts";
import { obstacle, overlay, titled, tmpfs } from "./support/mounts.ts";

const NO_OVERLAY = obstacle("needs overlayfs with xino", (folder) => {
  fs.mkdirSync(`${folder}/lower`);
  using _upper = tmpfs(`${folder}/upper`);
  using _merged = overlay(`${folder}/merged`, `${folder}/lower`, `${folder}/upper`);
});

scenario(titled("files whose inode numbers round alike keep their own content in a move", NO_OVERLAY), {
  start: false,
  ignore: Boolean(NO_OVERLAY),
}, async (t) => {
  using lower = tmpfs(`${t.base}/lower`);
  using upper = tmpfs(`${t.base}/upper`);
  writeTree(lower.point, { "tree/a": "a\n", "tree/b": "b\n" });
  for (const name of ["a", "b"]) fs.linkSync(`${lower.point}/tree/${name}`, `${lower.point}/twin-${name}`);
  using _merged = overlay(t.at("layered"), lower.point, upper.point);
  assert.equal(Deno.statSync(t.at("layered/tree/a")).ino, Deno.statSync(t.at("layered/tree/b")).ino);
  await t.start();
  await t.ok("move_file", { source_path: "layered/tree", dest_path: "moved" });
  assert.deepEqual([t.read("moved/a"), t.read("moved/b")], ["a\n", "b\n"]);
});

scenario("a volume that has no sync can be written, and a sync that fails is an error", { start: false }, async (t) => {
  const { syncSync } = Deno.FsFile.prototype;
  const failWith = (code) =>
    Deno.FsFile.prototype.syncSync = () => {
      throw Object.assign(new Error(code), { code });
    };
  const [file, temp] = ["file", "temp"].map((name) => ({ real: t.at(name) }));
  const bytes = (text) => new TextEncoder().encode(text);
  try {
    failWith("ENOTSUP");
    await createFile(file, temp, bytes("ax"));
    await writeAt(file, 1, bytes("b"));
    await append(file, bytes("c"));
    t.holds("file", "abc");
    failWith("EIO");
    await assert.rejects(append(file, bytes("d")), /EIO/);
  } finally {
    Deno.FsFile.prototype.syncSync = syncSync;
  }
});
