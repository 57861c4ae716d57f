import assert from "node:assert/strict";
import { scenario } from "../support/scenario.ts";
import { serverCommand } from "../support/server.ts";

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
