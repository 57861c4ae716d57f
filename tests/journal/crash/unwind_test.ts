// Rollbacks that meet a second fault, or another program.
import assert from "node:assert/strict";
import fs from "node:fs";
import { scenario } from "../../support/scenario.ts";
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

/** Runs a call, and `intrude` just before the call that would make it stand, which then fails. */
async function failAfter(core, call, intrude) {
  let met = false;
  const decide = ({ label }) => {
    if (met || !label.startsWith("DELETE FROM unfinished")) return;
    met = true;
    intrude();
    return "fail";
  };
  return (await withFaults(decide, () => core.call(...call))).result.error;
}

for (const mode of ["overwrite", "append"]) {
  withCore(`a file that another program adds to during a failing ${mode} is left, and named`, async (scene, core) => {
    const add = () => fs.appendFileSync(scene.at("a"), "from another program\n");
    const error = await failAfter(core, ["write_file", { path: "a", content: "new\n", mode }], add);
    assert.deepEqual([error.code, error.put_back, error.left], ["IO", [], ["a"]]);
    assert.match(error.message, /left as they are: a/);
    assert.match(scene.read("a"), /new\nfrom another program\n$/);
  });
}

withCore("a failed change names what it put back and what it left", async (scene, core) => {
  const replace = ["project_replace", { path: ".", find: "old", replace: "new" }];
  const error = await failAfter(core, replace, () => fs.rmSync(scene.at("b")));
  assert.deepEqual([error.put_back, error.left], [["a"], ["b"]]);
  scene.holds("a", "old a\n");
  assert.ok(!scene.exists("b"));
});

for (const [path, isNew] of [["a", false], ["c", true]]) {
  withCore(
    `a save that lands while ${isNew ? "a new" : "the"} file's bytes are written is CONFLICT`,
    async (scene, core) => {
      const save = ({ label }) => {
        const hasTemp = fs.readdirSync(scene.root).some((name) => name.startsWith(".fencefs~"));
        if (label === "syncSync" && hasTemp) fs.writeFileSync(scene.at(path), "saved\n");
      };
      const { result } = await withFaults(save, () => core.call("write_file", { path, content: "new\n" }));
      assert.equal(result.error.code, "CONFLICT");
      assert.deepEqual(scene.snapshot(), { ...scene.initial, [path]: scene.initial.a.replace("old a", "saved") });
      assert.equal((await core.ok("backup", { action: "list" })).status, "empty");
    },
  );
}

withCore("an append lands behind another program's, and its undo takes only its own line", async (scene, core) => {
  const log = ({ label }) =>
    void (label.startsWith("INSERT INTO unfinished") && fs.appendFileSync(scene.at("a"), "theirs\n"));
  await withFaults(log, () => core.ok("write_file", { path: "a", content: "ours\n", mode: "append" }));
  scene.holds("a", "old a\ntheirs\nours\n");
  await core.ok("backup", { action: "undo_last" });
  scene.holds("a", "old a\ntheirs\n");
});

withCore(
  "a file that could not be put back blocks nothing, and is left once it holds other bytes",
  async (scene, core) => {
    let failing = false;
    const decide = ({ label }) => {
      const isFirst = !failing && label.startsWith("DELETE FROM unfinished");
      failing ||= isFirst;
      return isFirst || (failing && label === "writeSync") ? "fail" : undefined;
    };
    const replace = () => core.call("project_replace", { path: ".", find: "old", replace: "new" });
    assert.equal((await withFaults(decide, replace)).result.error.code, "ROLLBACK_FAILED");
    scene.write({ b: "mine\n" });
    assert.match(
      (await core.ok("write_file", { path: "c", content: "c\n" })).note,
      /Put back: a\..*left as they are: b\./,
    );
    scene.write({ b: "new b\n" });
    await core.ok("write_file", { path: "c", content: "again\n" });
    assert.deepEqual([scene.read("a"), scene.read("b")], ["old a\n", "new b\n"]);
  },
);
