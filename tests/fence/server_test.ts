import assert from "node:assert/strict";
import fs from "node:fs";
import { scenario } from "../support/scenario.ts";
import { PROJECT, serverCommand } from "../support/server.ts";

// A compiled binary has its flags baked in.
const options = { files: { "a.txt": "one\n" }, start: false, ignore: !serverCommand().includes("-A") };

scenario("the server reads, edits and undoes under narrow flags", options, async (scene) => {
  const folders = [scene.root, scene.store];
  const flags = [`--allow-read=${folders}`, `--allow-write=${folders}`];
  await scene.start({ command: serverCommand().flatMap((word) => word === "-A" ? flags : word) });
  assert.equal((await scene.ok("read_file", { path: "a.txt" })).data.content, "one\n");
  await scene.ok("edit_file", { path: "a.txt", old_text: "one", new_text: "1" });
  scene.holds("a.txt", "1\n");
  await scene.ok("backup", { action: "undo_last" });
  scene.unchanged();
  await scene.refused("read_file", { path: "../outside/private.txt" }, "NOT_ALLOWED");
  const { fences, network_allowed } = (await scene.ok("security_policy")).data;
  assert.deepEqual([fences.deno_permissions, fences.landlock, network_allowed], [true, false, false]);
});

scenario("the source runs when Deno must compile a lazy module inside the fences", options, async (scene) => {
  // Deno keeps compiled modules by path, so a copy has none.
  const copy = (name) => `${scene.base}/copy/${name}`;
  for (const name of ["src", "main.ts", "deno.json", "deno.lock"]) {
    fs.cpSync(PROJECT + name, copy(name), { recursive: true });
  }
  await scene.start({ command: [Deno.execPath(), "run", "-A", "--config", copy("deno.json"), copy("main.ts")] });
  assert.equal((await scene.ok("read_file", { path: "a.txt" })).data.content, "one\n");
});

scenario("a read in a root that was swapped for a link gives nothing from outside", {
  files: { "inner/private.txt": "ours" },
  posix: "symbolic links",
  start: false,
}, async (scene) => {
  await scene.start({ roots: [scene.at("inner"), scene.root], flags: ["--landlock=off"] });
  assert.equal((await scene.ok("read_file", { path: "private.txt" })).data.content, "ours");
  fs.rmSync(scene.at("inner"), { recursive: true });
  fs.symlinkSync(scene.outside, scene.at("inner"));
  await scene.refused("read_file", { path: "private.txt" }, "NOT_FOUND");
});
