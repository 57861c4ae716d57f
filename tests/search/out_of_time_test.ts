// The core runs on this thread, so a test can move its clock on instead of waiting.
import assert from "node:assert/strict";
import fs from "node:fs";
import { LIMITS } from "../../src/base/limits.ts";
import { openCore } from "../journal/crash/support/core.ts";
import { scenario } from "../support/scenario.ts";
import { padded } from "./padding.ts";

const NO_RIPGREP = () => Promise.resolve(undefined);
const many = (folder, count) => Object.fromEntries(Array.from({ length: count }, (_, n) => [`${folder}/${n}.x`, ""]));

/** One call, in which each listing of the folder `slow` takes `ms`, and each look at the clock a millisecond. */
async function callSlowly(scene, { slow, ms, candidateFiles = NO_RIPGREP }, tool, args) {
  fs.mkdirSync(scene.store, { recursive: true });
  await using core = openCore({ roots: [scene.root], store: scene.store }, { candidateFiles });
  const [{ readDirSync }, now] = [Deno, performance.now.bind(performance)];
  let lost = 0;
  performance.now = () => now() + (lost += 1);
  Deno.readDirSync = (path) => {
    if (path === scene.at(slow)) lost += ms;
    return readDirSync(path);
  };
  try {
    return await core.ok(tool, args);
  } finally {
    Deno.readDirSync = readDirSync;
    delete performance.now;
  }
}

scenario("a name search that goes on to contents has one time limit for both", {
  files: { "a/1.txt": "needle" },
  start: false,
}, async (scene) => {
  const data = await callSlowly(scene, { slow: "a", ms: 0.6 * LIMITS.walkTime.value }, "search_files", {
    pattern: "needle",
  });
  assert.equal(data.status, "partial");
  assert.match(data.note, /^No name matches.*Stopped after 25 s, at a.1\.txt/);
});

scenario("a search that runs out of time names one place, before which it missed nothing", {
  files: padded({ ...many("a", 100), "b/1.py": "needle = 1\n", "c/2.py": "", "d/3.py": "needle = 2\n" }),
  start: false,
}, async (scene) => {
  const named = () => Promise.resolve([scene.at("b/1.py"), scene.at("d/3.py")]);
  const calls = { search_files: { pattern: "needle", include_content: true }, analyze_code: { query: "needle" } };
  for (const candidateFiles of [named, NO_RIPGREP]) {
    for (const [tool, args] of Object.entries(calls)) {
      const { status, note } = await callSlowly(
        scene,
        { slow: "c", ms: LIMITS.walkTime.value, candidateFiles },
        tool,
        args,
      );
      assert.equal(status, "partial");
      assert.equal(note.match(/Stopped/g).length, 1, note);
      assert.match(note, /Stopped after 25 s, at (!padding|a|b)\b/);
    }
  }
});

scenario("a glob with braces gives what it found in time, and names the first folder with a gap", {
  files: { ...many("a", 100), "b/c/late.x": "" },
  start: false,
}, async (scene) => {
  const data = await callSlowly(scene, { slow: "b", ms: LIMITS.walkTime.value }, "search_files", {
    pattern: "*.{x,y}",
  });
  const found = data.matches.map(({ path }) => path);
  assert.equal(data.status, "partial");
  assert.ok(found.length > 50 && found.length < 100, `${found.length} were found`);
  assert.deepEqual(found, Object.keys(many("a", 100)).sort().slice(0, found.length));
  assert.match(data.note, /Stopped in: "a"/);
});
