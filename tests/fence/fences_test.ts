import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { OUTSIDE_TEXT, scenario } from "../support/scenario.ts";
import { PROJECT } from "../support/server.ts";
import { FOLDER, link, writeTree } from "../support/tree.ts";
import { NO_LANDLOCK, Probe, writable } from "./probe/probe.ts";

const plain = { files: { "a.txt": "inside", sub: FOLDER }, start: false };
const linked = { files: { ...plain.files, out: link("../outside") }, start: false, ignore: NO_LANDLOCK };

scenario("Deno alone refuses a path outside the roots", plain, async (scene) => {
  await using probe = await Probe.start(scene, { settings: { landlock: "off" } });
  assert.equal(await probe.ok("read", scene.at("a.txt")), "inside");
  await probe.cannotTouch(path.join(scene.outside, "private.txt"), "NotCapable");
  await probe.cannotTouch(path.join(PROJECT, "no-such-file"), "NotCapable");
  assert.deepEqual(await probe.ok("granted"), []);
  assert.deepEqual(await probe.ok("env"), {});
  for (const name of ["net", "run"]) assert.equal(await probe.fence.holds(name), false, name);
  const { notes, ...fences } = (await probe.ok("about")).fences;
  assert.deepEqual(fences, { denoPermissions: true, landlock: false, networkAllowed: false });
  assert.match(notes.join(), /--landlock=off/);
});

scenario("read roots, and every root under --readonly, cannot be written", plain, async (scene) => {
  for (const options of [{ roots: [{ path: scene.root, access: "read" }] }, { settings: { readonly: true } }]) {
    await using probe = await Probe.start(scene, options);
    assert.equal(await probe.ok("read", scene.at("a.txt")), "inside");
    assert.deepEqual(await probe.attempt("write", scene.at("a.txt")), { refused: "NotCapable" });
    await probe.ok("write", path.join(scene.store, "note"));
  }
});

scenario("without Landlock, a link gets past Deno's check", linked, async (scene) => {
  await using probe = await Probe.start(scene, { settings: { landlock: "off" } });
  assert.equal(await probe.ok("read", scene.at("out/private.txt")), OUTSIDE_TEXT);
});

scenario("Landlock refuses a link that leaves the roots", linked, async (scene) => {
  await using probe = await Probe.start(scene, { settings: { landlock: "require" } });
  await probe.cannotTouch(scene.at("out/private.txt"), "PermissionDenied");
  await probe.ok("rename", scene.at("a.txt"), scene.at("sub/a.txt"));
  await probe.ok("rename", scene.at("sub/a.txt"), path.join(scene.store, "a.txt"));
  const { fences } = await probe.ok("about");
  assert.deepEqual(fences, { denoPermissions: true, landlock: true, networkAllowed: false, notes: [] });
});

scenario("Landlock follows the roots as they widen and narrow", linked, async (scene) => {
  const second = path.join(scene.base, "second");
  writeTree(second, { out: link("../outside"), back: link("../root") });
  await using probe = await Probe.start(scene);
  await probe.fence.setRoots(writable(scene.root, second));
  await probe.ok("write", path.join(second, "new.txt"));
  await probe.cannotTouch(path.join(second, "out/private.txt"), "PermissionDenied");
  assert.deepEqual(await probe.ok("granted"), []);
  await probe.fence.setRoots(writable(second));
  await probe.cannotTouch(path.join(second, "back/a.txt"), "PermissionDenied");
});

scenario("a required Landlock that cannot be had stops the start", plain, async (scene) => {
  await using probe = new Probe(scene, { settings: { landlock: "require" }, flags: ["-R", "-W"] });
  await assert.rejects(probe.fence.setRoots(writable(scene.root)), /--landlock=require cannot be met/);
});

for (const [where, program] of [["on the main thread", []], ["in a Worker", [PROJECT]]]) {
  scenario(`under narrow flags the core runs ${where}, and says what is off`, plain, async (scene) => {
    const onlyRead = path.join(scene.base, "only-read");
    fs.mkdirSync(onlyRead);
    const both = [scene.root, scene.store];
    const flags = [`--allow-read=${[...both, onlyRead, ...program]}`, `--allow-write=${both}`];
    await using probe = await Probe.start(scene, { flags, roots: writable(scene.root, onlyRead, scene.outside) });
    await probe.ok("write", scene.at("new.txt"));
    await probe.cannotTouch(path.join(scene.outside, "private.txt"), "NotCapable");
    const { roots, fences: { notes, ...fences } } = await probe.ok("about");
    assert.equal(roots[1].access, "read");
    assert.match(roots[2].problem, /--allow-read/);
    assert.deepEqual(fences, { denoPermissions: true, landlock: false, networkAllowed: false });
    assert.equal(/Worker/.test(notes.join()), program.length === 0);
    const request = { path: scene.at("link"), target: "a.txt", toFolder: false };
    assert.deepEqual(await probe.attempt("broker", "symlink", request), { refused: "NOT_ALLOWED" });
  });
}

// Only Linux has /dev/shm.
const linux = { ...plain, ignore: Deno.build.os !== "linux" };
scenario("a root that Deno cannot scope works if named at the start, and is reported", linux, async (scene) => {
  const memory = fs.mkdtempSync("/dev/shm/fencefs-test-");
  try {
    await using early = await Probe.start(scene, { roots: writable(memory) });
    await early.ok("write", path.join(memory, "a.txt"));
    const { fences } = await early.ok("about");
    assert.deepEqual([fences.denoPermissions, fences.networkAllowed], [false, true]);

    await using late = await Probe.start(scene);
    await late.fence.setRoots(writable(scene.root, memory));
    assert.match((await late.ok("about")).roots[1].problem, /when the server starts/);
  } finally {
    fs.rmSync(memory, { recursive: true });
  }
});

// Making links on Windows takes a privilege that tests do not have.
const posix = { ...linked, ignore: Deno.build.os === "windows" };
scenario("the broker makes links only in writable roots, and starts no core for a core", posix, async (scene) => {
  const roots = [...writable(scene.root), { path: scene.at("sub"), access: "read" }];
  await using probe = await Probe.start(scene, { roots });
  const makeLink = (path) => probe.attempt("broker", "symlink", { path, target: "a.txt", toFolder: false });
  await makeLink(scene.at("new"));
  assert.equal(scene.read("new"), "inside");
  assert.deepEqual(await makeLink(scene.at("new")), { refused: "AlreadyExists" });
  for (const place of [path.join(scene.outside, "new"), scene.at("out/new"), scene.at("sub/new"), "new"]) {
    assert.deepEqual(await makeLink(place), { refused: "NOT_ALLOWED" }, place);
  }
  for (const method of ["stopCore", "constructor"]) {
    assert.deepEqual(await probe.attempt("broker", method), { refused: "Error" });
  }
  assert.equal(await probe.ok("realPath", scene.at("out")), scene.outside);
});
