// An edit or an undo keeps a file's ACL and extended attributes.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { DEFAULT_SETTINGS } from "../../src/base/settings.ts";
import { copyAttributes } from "../../src/broker/files/attributes.ts";
import { currentMachine } from "../../src/fence/machine.ts";
import { scenario } from "../support/scenario.ts";
import { serverCommand } from "../support/server.ts";
import { NO_MOUNTS, tmpfs } from "./crash/support/mounts.ts";

const ignore = Deno.build.os !== "linux" || ["setfacl", "setfattr"].some((tool) => spawnSync(tool, ["-h"]).error);
const options = { files: { "d/a.txt": "one\n" }, ignore };
const EDIT = ["edit_file", { path: "d/a.txt", old_text: "one", new_text: "two" }];
const UNDO = ["backup", { action: "undo_last" }];

const run = (t, program, ...args) => execFileSync(program, args, { cwd: t.root, encoding: "latin1" });
const inode = (t) => fs.statSync(t.at("d/a.txt")).ino;

/** The mode, and every attribute with the ACLs among them. */
function accessOf(t, name = "d/a.txt") {
  const attributes = run(t, "getfattr", "--absolute-names", "--dump", "--match=-", "--encoding=hex", name);
  return [fs.statSync(path.resolve(t.root, name)).mode, ...attributes.split("\n").sort()];
}

/** The mask is wider than the group's own rights, so the mode alone would let the group write. */
function restrict(t) {
  run(t, "setfacl", "--set", "u::rw,u:1234:rw,g::-,m::rw,o::-", "d/a.txt");
  run(t, "setfattr", "--name=user.tag", "--value=0x00ff00", "d/a.txt");
  run(t, "setfattr", "--name=user.émpty", "d/a.txt");
}

async function assertKeptBy(t, ...calls) {
  const before = accessOf(t);
  for (const call of calls) {
    await t.ok(...call);
    if (t.exists("d/a.txt")) assert.deepEqual(accessOf(t), before, call[0]);
  }
}

scenario("an edit, which is still one rename, keeps the ACL and the attributes", options, async (t) => {
  restrict(t);
  const old = inode(t);
  await assertKeptBy(t, EDIT);
  assert.notEqual(inode(t), old);
  t.holds("d/a.txt", "two\n");
});

scenario("an overwrite, a delete and their undos keep the ACL and the attributes", options, async (t) => {
  restrict(t);
  const overwrite = ["write_file", { path: "d/a.txt", content: "new\n" }];
  const patch = ["apply_patch", { path: ".", patch: "--- a/d/a.txt\n+++ /dev/null\n@@ -1 +0,0 @@\n-one\n" }];
  await assertKeptBy(t, overwrite, UNDO, ["delete_file", { path: "d/a.txt" }], UNDO, patch, UNDO);
  t.holds("d/a.txt", "one\n");
});

scenario("a folder's default ACL reaches a new file, and not an edited one", options, async (t) => {
  fs.chmodSync(t.at("d/a.txt"), 0o660);
  run(t, "setfacl", "--default", "--modify", "u:1234:rw", "d");
  await assertKeptBy(t, EDIT, UNDO);
  await t.ok("write_file", { path: "d/new.txt", content: "" });
  assert.match(run(t, "getfacl", "--numeric", "d/new.txt"), /user:1234:rw/);
});

scenario("where attributes cannot be copied, the file is written in place", {
  ...options,
  start: false,
  ignore: ignore || !serverCommand().includes("-A"),
}, async (t) => {
  const flags = [`--allow-read=${t.root},${t.store}`, `--allow-write=${t.root},${t.store}`];
  await t.start({ command: serverCommand().flatMap((word) => word === "-A" ? flags : word) });
  restrict(t);
  const old = inode(t);
  await assertKeptBy(t, EDIT);
  t.holds("d/a.txt", "two\n");
  assert.deepEqual([inode(t), fs.readdirSync(t.at("d"))], [old, ["a.txt"]]);
});

scenario("ACLs come back from a trash on another disk", {
  ...options,
  start: false,
  ignore: ignore || NO_MOUNTS !== undefined,
}, async (t) => {
  using _disk = tmpfs(t.store);
  await t.start();
  run(t, "setfacl", "--modify", "u:1234:rw", "d/a.txt");
  run(t, "setfacl", "--default", "--modify", "u:2345:r", "d");
  run(t, "setfacl", "--default", "--modify", "u:3456:rwx", ".");
  const folder = accessOf(t, "d");
  await assertKeptBy(t, ["delete_file", { path: "d" }], UNDO);
  assert.deepEqual(accessOf(t, "d"), folder);
});

scenario(
  "the broker copies attributes only within the roots, to a temporary file",
  { ...options, start: false },
  (t) => {
    const roots = [{ given: t.root, real: t.root, access: "write" }];
    const scope = { settings: DEFAULT_SETTINGS, machine: currentMachine(), roots, store: { path: t.store } };
    const [file, temp, outside] = [t.at("d/a.txt"), t.at(".fencefs~1"), path.join(t.outside, "private.txt")];
    t.write({ ".fencefs~1": "", ".fencefs~link": { link: outside }, "b.txt": "" });
    restrict(t);
    const before = accessOf(t, outside);
    for (const [from, to] of [[file, outside], [file, t.at(".fencefs~link")], [file, t.at("b.txt")], [outside, temp]]) {
      assert.throws(() => copyAttributes({ from, to }, scope), { code: "NOT_ALLOWED" });
    }
    assert.deepEqual(accessOf(t, outside), before);
    assert.equal(copyAttributes({ from: file, to: temp }, scope), true);
  },
);
