import assert from "node:assert/strict";
import * as fc from "fast-check";
import { scenario } from "../support/scenario.ts";
import { snapshot, writeTree } from "../support/tree.ts";
import { backup } from "./support.ts";

const START = { a: "1\n2\n3\n", "b/a": "x\n", "b/b/a": "y\n" };
const RUNS = Number(Deno.env.get("FENCEFS_RUNS") ?? 15);

const path = fc.array(fc.constantFrom("a", "b", "c"), { minLength: 1, maxLength: 2 }).map((names) => names.join("/"));
const ends = fc.record({ source_path: path, dest_path: path, overwrite: fc.boolean() });
const call = (tool, args) => fc.tuple(fc.constant(tool), args);
const content = fc.constantFrom("", "x\n", "0\n1\n2\n3\n");
const change = fc.oneof(
  call("write_file", fc.record({ path, content, mode: fc.constantFrom("overwrite", "append") })),
  call("delete_file", fc.record({ path })),
  call("move_file", ends),
  call("move_file", ends),
  call("copy_file", ends),
  call("backup", fc.record({ action: fc.constantFrom("revert", "restore"), pick: fc.nat(), force: fc.boolean() })),
);

scenario("whatever is reverted or restored, in any order, can be undone and rolled back", {}, async (t) => {
  let [runs, wentBack] = [0, 0];
  await fc.assert(
    fc.asyncProperty(fc.array(change, { minLength: 16, maxLength: 28 }), async (calls) => {
      const folder = `run${runs++}`;
      writeTree(t.at(folder), START);
      const now = () => snapshot(t.at(folder));
      const [start, ids] = [now(), []];
      await backup(t, "checkpoint");
      for (const [tool, { pick, ...args }] of calls) {
        if (tool === "backup" && ids.length === 0) continue;
        const placed = Object.entries(args).map((
          [name, value],
        ) => [name, /path$/.test(name) ? `${folder}/${value}` : value]);
        if (tool === "backup") placed.push(["backup_id", ids[pick % ids.length]]);
        const before = now();
        const { data, error } = await t.call(tool, Object.fromEntries(placed));
        if (error) assert.deepEqual(now(), before);
        if (error && tool === "backup") assert.equal(error.code, "CONFLICT", error.message);
        if (data?.backup_id) ids.push(data.backup_id);
        if (!data?.backup_id || tool !== "backup") continue;
        wentBack++;
        const after = now();
        await backup(t, "undo_last");
        assert.deepEqual(now(), before, "undo");
        await backup(t, "redo");
        assert.deepEqual(now(), after, "redo");
      }
      const end = now();
      await backup(t, "changes");
      const { backup_id } = await backup(t, "rollback");
      assert.deepEqual(now(), start, "rollback");
      if (backup_id) await backup(t, "undo_last");
      assert.deepEqual(now(), end, "undo of the rollback");
    }),
    { seed: 1729, numRuns: RUNS, endOnFailure: true },
  );
  assert.ok(wentBack > RUNS / 2, `only ${wentBack} changes were taken back`);
});
