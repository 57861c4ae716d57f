// What the broker answers a core that asks for ripgrep's help.
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import fs from "node:fs";
import path from "node:path";
import { fetchRipgrep } from "../../scripts/fetch_ripgrep.ts";
import { BUILDS } from "../../src/broker/ripgrep/builds.ts";
import { inGroups } from "../../src/broker/ripgrep/command_line.ts";
import { Probe } from "../fence/probe/probe.ts";
import { scenario } from "../support/scenario.ts";
import { PROJECT } from "../support/server.ts";
import { latin1, link, PIPE } from "../support/tree.ts";

// The probe runs from source, which finds ripgrep in Deno's cache.
await fetchRipgrep(BUILDS.get(Deno.build.target));

const plain = { files: { "hit.txt": "a needle\n", "miss.txt": "hay\n" }, start: false };
const request = (folders, literals = ["needle"], ignoreCase = false) => ({ folders, literals, ignoreCase });
const named = (probe, scene, ...args) => namedFor(probe, scene, request(...args));
async function namedFor(probe, scene, asked) {
  const found = await probe.ok("broker", "candidateFiles", asked);
  return found?.map((file) => path.relative(scene.root, file).replaceAll(path.sep, "/")).sort();
}

scenario("a literal is found in every encoding, and in either case on request", plain, async (scene) => {
  const utf16 = (text) => Buffer.from(text, "utf16le");
  const utf32 = (text) => Buffer.from(Uint32Array.from(text, (character) => character.codePointAt(0)).buffer);
  const encoded = (text) => ({
    legacy: latin1(`\xe9${text}`),
    binary: `\0\0${text}`,
    ...Object.fromEntries([["bare", text], ["marked", `\ufeff${text}`]].flatMap(([mark, whole]) => [
      [`${mark}8`, whole],
      [`${mark}16le`, utf16(whole)],
      [`${mark}16be`, utf16(whole).swap16()],
      [`${mark}32le`, utf32(whole)],
      [`${mark}32be`, utf32(whole).swap32()],
    ])),
  });
  scene.write(encoded("Pin(1)"));
  const all = Object.keys(encoded("")).sort();
  await using probe = await Probe.start(scene);
  assert.deepEqual(await named(probe, scene, [scene.root], ["absent", "Pin(1)"]), all);
  assert.deepEqual(await named(probe, scene, [scene.root], ["pIN(1)"], true), all);
  assert.deepEqual(await named(probe, scene, [scene.root], ["pIN(1)", "--files", "h.y"]), []);
  for (const literals of [[], [""], ["\ud83d"], ["a\nb"]]) {
    assert.equal(await named(probe, scene, [scene.root], literals), undefined);
  }
});

scenario("ignore files hide nothing, and only the given folders are read", plain, async (scene) => {
  scene.write({ ".ignore": "*\n", ".gitignore": "*\n", ".dot": "needle", "below/a": "needle" });
  await using probe = await Probe.start(scene);
  assert.deepEqual(await named(probe, scene, [scene.root, scene.at("gone")]), [".dot", "hit.txt"]);
  assert.deepEqual(await named(probe, scene, []), []);
});

scenario("a line too long for ripgrep's memory has its file named unread", plain, async (scene) => {
  scene.write({ "deep/disk.img": "", "deep/miss.txt": "hay" });
  fs.truncateSync(scene.at("deep/disk.img"), 400 * 1024 * 1024);
  await using probe = await Probe.start(scene);
  assert.deepEqual(await named(probe, scene, [scene.root, scene.at("deep")]), ["deep/disk.img", "hit.txt"]);
});

scenario("more folders than fit on one command line are all searched", plain, async (scene) => {
  const folders = Array.from({ length: 1000 }, (_, index) => `${index}`.padEnd(120, "x"));
  scene.write(Object.fromEntries(folders.map((folder) => [`${folder}/a`, "needle"])));
  await using probe = await Probe.start(scene);
  assert.deepEqual(await named(probe, scene, folders.map(scene.at)), folders.map((folder) => `${folder}/a`).sort());
  for (const group of inGroups(folders, "windows")) assert.ok(`"${group.join('" "')}"`.length < 31_000);
});

// Windows has no such names, no pipes, and links only with a privilege.
const posix = { ...plain, ignore: Deno.build.os === "windows" };
scenario("odd names come back whole, and links and pipes are passed over", posix, async (scene) => {
  const folders = ["-", "--pre=x", "a b", "line\nbreak", "quo\"t'e\\", "$(x) *", "日本語"];
  scene.write(Object.fromEntries(folders.map((folder) => [`${folder}/${folder}`, "needle"])));
  scene.write({ ".gitignore": PIPE, linked: link("hit.txt") });
  await using probe = await Probe.start(scene);
  const expected = ["hit.txt", ...folders.map((folder) => `${folder}/${folder}`)].sort();
  assert.deepEqual(await named(probe, scene, [scene.root, ...folders.map(scene.at)]), expected);
});

scenario("a folder outside the roots, or in the store, is refused", posix, async (scene) => {
  scene.write({ out: link("../outside") });
  await using probe = await Probe.start(scene, { settings: { backupDir: scene.at("store") } });
  for (const folder of [scene.outside, scene.at("out"), `${scene.root}/../outside`, scene.at("store"), "."]) {
    const answer = await probe.attempt("broker", "candidateFiles", request([scene.root, folder]));
    assert.deepEqual(answer, { refused: "NOT_ALLOWED" }, folder);
  }
});

scenario("the status gives the version, or says why there is no ripgrep", plain, async (scene) => {
  await using usual = await Probe.start(scene);
  assert.deepEqual(await usual.ok("broker", "ripgrepStatus"), { version: "15.0.0" });
  const both = [scene.root, scene.store];
  for (
    const [options, reason] of [
      [{ settings: { ripgrep: "off" } }, /--ripgrep=off/],
      [{ settings: { backupDir: scene.at("hit.txt/store") } }, /store/],
      [{ flags: [`--allow-read=${both}`, `--allow-write=${both}`] }, /-A/],
      [{ flags: [`--allow-read=${[...both, PROJECT]}`, `--allow-write=${both}`, "--allow-run"] }, /-A/],
    ]
  ) {
    await using probe = await Probe.start(scene, options);
    assert.match((await probe.ok("broker", "ripgrepStatus")).problem, reason);
    assert.equal(await named(probe, scene, [scene.root]), undefined);
  }
});
