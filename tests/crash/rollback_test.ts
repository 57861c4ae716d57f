// Rollbacks that meet a second fault, or another program.
import assert from "node:assert/strict";
import fs from "node:fs";
import { scenario } from "../support/scenario.ts";
import { preparedCore } from "./support/core.ts";
import { withFaults } from "./support/faults.ts";

function withCore(name, body) {
  scenario(name, { files: { a: "old a\n", b: "old b\n" }, start: false }, async (scene) => {
    fs.mkdirSync(scene.store);
    await using core = await preparedCore({ roots: [scene.root], store: scene.store });
    await body(scene, core);
  });
}

/** Fails the call that would make the change stand, and after it each call with that label. */
function failAtTheEndThen(label) {
  let failed = false;
  return (point) => {
    if (failed) return point.label === label ? "fail" : undefined;
    failed = point.label.startsWith("DELETE FROM unfinished");
    return failed ? "fail" : undefined;
  };
}

withCore("a rollback that is stuck names both ends of a move", async (scene, core) => {
  const move = () => core.call("move_file", { source_path: "a", dest_path: "b", overwrite: true });
  const { result: { error } } = await withFaults(failAtTheEndThen("renameSync"), move);
  assert.equal(error.code, "ROLLBACK_FAILED");
  assert.deepEqual(error.files, [{ path: "b", state: "unknown" }, { path: "a", state: "unknown" }]);
  await core.ok("create_directory", { path: "." });
  scene.unchanged();
});

withCore("a rollback writes in place when it cannot replace the file", async (scene, core) => {
  const write = () => core.call("write_file", { path: "a", content: "new\n" });
  assert.equal((await withFaults(failAtTheEndThen("renameSync"), write)).result.error.code, "IO");
  scene.unchanged();
});

for (const [mode, moment] of [["overwrite", "renameSync"], ["append", "writeSync"]]) {
  withCore(`what another program adds during a failing ${mode} goes into history`, async (scene, core) => {
    let met = false;
    const intrude = ({ label }) => {
      if (met || label !== moment) return;
      met = true;
      Deno.writeTextFileSync(scene.at("a"), "from another program\n", { append: true });
      return "fail";
    };
    const { result } = await withFaults(intrude, () => core.call("write_file", { path: "a", content: "new\n", mode }));
    assert.equal(result.error.code, "IO");
    const { changes } = await core.ok("backup", { action: "list" });
    assert.deepEqual(changes.map(({ operation, paths }) => [operation, paths]), [["recovery", ["a"]]]);
  });
}
