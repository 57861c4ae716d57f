// Another program saves a file while a change to it is being planned.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import fs from "node:fs";
import { scenario } from "../../support/scenario.ts";
import { UNDO, update } from "./support/changes.ts";
import { preparedCore } from "./support/core.ts";
import { withFaults } from "./support/faults.ts";

const FILES = { a: "old\n2\n3\n4\n5\n", b: "old\n" };
const HASH_OF_A = createHash("sha256").update(FILES.a).digest("hex");
const EDIT = ["edit_file", { path: "a", old_text: "old", new_text: "new" }];
const APPEND = ["write_file", { path: "a", content: "6\n7\n", mode: "append" }];
const addLine = (scene) => scene.write({ a: `${scene.read("a")}8\n` });

const PLANNERS = {
  "an edit": { call: EDIT },
  "an edit that replaces a .bak": { call: EDIT, files: { "a.bak": "older\n" }, settings: { bak: true } },
  "a patch of two files": {
    call: ["apply_patch", { path: ".", patch: update("a", "old", "new") + update("b", "old", "new") }],
  },
  "a replace across files": { call: ["project_replace", { path: ".", find: "old", replace: "new" }] },
  "a pipeline": {
    call: ["batch_operations", {
      pipeline: {
        steps: [
          { id: "found", action: "search", params: { pattern: "old" } },
          { action: "edit", input_from: "found", params: { old_text: "old", new_text: "new" } },
        ],
      },
    }],
  },
  "an extract to the end of a file": {
    call: ["batch_operations", {
      request: {
        operations: [{ type: "extract", source: "a", destination: "b", start_line: 1, end_line: 1, append: true }],
      },
    }],
  },
  "a batch's write with a hash": {
    call: ["batch_operations", {
      request: { operations: [{ type: "write", path: "a", content: "new\n", expected_hash: HASH_OF_A }] },
    }],
    refusals: ["CONFLICT", "OCC_MISMATCH"],
  },
  "a shell script": { call: ["bash", { command: "sed s/old/new/ a b > c; cp c a" }] },
  "an undo": { before: [EDIT], call: UNDO },
  "an undo that merges": { before: [EDIT], arrange: addLine, call: UNDO },
  "the undo of a new file": {
    before: [["delete_file", { path: "a" }], ["write_file", { path: "a", content: FILES.a }]],
    call: UNDO,
  },
  "the undo of an append": { before: [APPEND], call: UNDO },
  "the undo of an append that others followed": { before: [APPEND], arrange: addLine, call: UNDO },
};

/** The size stays, so only the bytes can tell. */
const saved = (text) => text.replace(/.\n$/, "S\n");

for (
  const [name, { call, files, settings, before = [], arrange, refusals = ["CONFLICT"] }] of Object.entries(PLANNERS)
) {
  scenario(`${name} keeps a save that comes between any two of its reads`, { start: false }, async (scene) => {
    const run = async (decide) => {
      for (const folder of [scene.root, scene.store]) {
        fs.rmSync(folder, { recursive: true, force: true });
        fs.mkdirSync(folder);
      }
      scene.write({ ...FILES, ...files });
      await using core = await preparedCore({ roots: [scene.root], store: scene.store, settings }, before);
      arrange?.(scene);
      return await withFaults(decide, () => core.call(...call));
    };
    const { result, points } = await run(() => {});
    assert.equal(result.error, undefined);
    const intent = points.findIndex(({ label }) => label.startsWith("INSERT INTO unfinished"));
    const moments = points.slice(0, intent).filter(({ label }) => label === "openSync").concat(points[intent]);
    const codes = new Set();
    for (const moment of moments) {
      const { result: { error } } = await run(({ index }) => {
        if (index === moment.index) scene.write({ a: saved(scene.read("a")) });
      });
      codes.add(error?.code);
      assert.match(scene.exists("a") ? scene.read("a") : "", /S\n/, `lost a save before call ${moment.index}`);
    }
    codes.delete(undefined);
    assert.deepEqual([...codes].sort(), refusals);
  });
}
