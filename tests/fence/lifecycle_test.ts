import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { scenario } from "../support/scenario.ts";
import { link, writeTree } from "../support/tree.ts";
import { Probe, writable } from "./probe/probe.ts";

const plain = { files: { "a.txt": "inside" }, start: false };

scenario("roots are resolved, merged and marked", plain, async (scene) => {
  const roots = [...writable(scene.root, scene.at("a.txt"), scene.at("gone")), {
    path: `${scene.root}/`,
    access: "ask",
  }];
  await using probe = await Probe.start(scene, { roots });
  assert.deepEqual((await probe.ok("about")).roots.map(({ real, access, problem }) => [real, access, problem]), [
    [scene.root, "ask", undefined],
    [scene.at("a.txt"), "write", "is not a folder"],
    [scene.at("gone"), "write", "does not exist"],
  ]);
});

scenario("with no roots the core starts and reaches nothing", plain, async (scene) => {
  await using probe = await Probe.start(scene, { roots: [], settings: { backupDir: scene.at("a.txt/store") } });
  await probe.cannotTouch(scene.at("a.txt"), "NotCapable");
  assert.match((await probe.ok("about")).store.problem, /cannot be written/);
});

scenario("a root works once it exists, and after it is made again", plain, async (scene) => {
  const later = path.join(scene.base, "later");
  await using probe = await Probe.start(scene, { roots: writable(scene.root, later) });
  await probe.ok("about");
  for (const folder of [later, later, scene.root]) {
    fs.rmSync(folder, { recursive: true, force: true });
    writeTree(folder, { "b.txt": "here" });
    assert.equal(await probe.ok("read", path.join(folder, "b.txt")), "here");
  }
});

// Making links on Windows takes a privilege that tests do not have.
const linked = { files: { out: link("../outside") }, start: false, ignore: Deno.build.os === "windows" };
scenario("a link moved to a missing root's name does not become that root", linked, async (scene) => {
  await using probe = await Probe.start(scene, { roots: writable(scene.root, scene.at("later")) });
  await probe.ok("rename", scene.at("out"), scene.at("later"));
  assert.match((await probe.ok("about")).roots[1].problem, /became a link/);
  await probe.cannotTouch(path.join(scene.outside, "private.txt"), "NotCapable");
});

scenario("equal roots keep the core", plain, async (scene) => {
  await using probe = await Probe.start(scene);
  const { coreId } = await probe.ok("about");
  await probe.fence.setRoots(writable(`${scene.root}/`));
  assert.equal((await probe.ok("about")).coreId, coreId);
});

scenario("new roots wait for a running change, and new calls for the new roots", plain, async (scene) => {
  const [asked, answer] = [Promise.withResolvers(), Promise.withResolvers()];
  await using probe = await Probe.start(scene, { approve: () => (asked.resolve(), answer.promise) });
  const running = probe.ok("writeAfterApproval", scene.at("a.txt"));
  await asked.promise;
  await probe.fence.setRoots([]);
  const next = probe.attempt("read", scene.at("a.txt"));
  const cancelled = probe.attempt("about");
  await probe.fence.cancel(probe.lastId);
  answer.resolve("approved");
  await running;
  scene.holds("a.txt", "written");
  assert.deepEqual(await next, { refused: "NotCapable" });
  assert.equal((await cancelled).error.code, "CANCELLED");
});

scenario("a core that dies is replaced, before and after the roots change", plain, async (scene) => {
  await using probe = await Probe.start(scene);
  for (const roots of [writable(scene.root), writable(scene.root, scene.outside)]) {
    await probe.fence.setRoots(roots);
    const { error } = await probe.attempt("die");
    assert.equal(error.code, "IO");
    assert.match(error.hint, /backup/);
    assert.equal(await probe.ok("read", scene.at("a.txt")), "inside");
  }
});

// Windows has no mode bits.
scenario("a new or empty store is private", { ...plain, ignore: Deno.build.os === "windows" }, async (scene) => {
  fs.mkdirSync(scene.store, { mode: 0o755 });
  for (const backupDir of [scene.store, path.join(scene.base, "new/store")]) {
    await using _probe = await Probe.start(scene, { settings: { backupDir } });
    assert.equal(fs.statSync(backupDir).mode & 0o777, 0o700);
  }
});
