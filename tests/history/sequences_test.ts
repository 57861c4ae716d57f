import assert from "node:assert/strict";
import fs from "node:fs";
import * as fc from "fast-check";
import { ON_WINDOWS, scenario } from "../support/scenario.ts";
import { FOLDER, link, snapshot, writeTree } from "../support/tree.ts";

const LINKS = ON_WINDOWS ? {} : { "d/b": link("a"), b: link("d") };
const START = { a: "one\r\ntwo\n", "d/a": "x\n", "d/d": FOLDER, ...LINKS };

const path = fc.array(fc.constantFrom("a", "b", "c", "d"), { minLength: 1, maxLength: 2 }).map((names) =>
  names.join("/")
);
const text = fc.constantFrom("", "x\n", "one", "é\r\n");
const ends = fc.record({ source_path: path, dest_path: path, overwrite: fc.boolean() });
const call = (tool, args) => fc.tuple(fc.constant(tool), args);
const change = fc.oneof(
  call("write_file", fc.record({ path, content: text, mode: fc.constantFrom("overwrite", "append") })),
  call("edit_file", fc.record({ path, old_text: fc.constantFrom("x", "one"), new_text: text })),
  call("create_directory", fc.record({ path })),
  call("delete_file", fc.record({ path })),
  call("move_file", ends),
  call("copy_file", ends),
);

scenario("any sequence of changes can be undone, redone and rolled back, with modes and links", {}, async (t) => {
  let [runs, applied] = [0, 0];
  await fc.assert(
    fc.asyncProperty(fc.array(change, { minLength: 12, maxLength: 24 }), async (calls) => {
      const folder = `run${runs++}`;
      writeTree(t.at(folder), START);
      fs.chmodSync(t.at(`${folder}/a`), 0o750);
      fs.chmodSync(t.at(`${folder}/d/d`), 0o700);
      const states = [snapshot(t.at(folder))];
      const reaches = async (action, state) => {
        await t.ok("backup", { action });
        assert.deepEqual(snapshot(t.at(folder)), state, action);
      };
      await t.ok("backup", { action: "checkpoint" });
      for (const [tool, args] of calls) {
        const placed = Object.entries(args).map((
          [name, value],
        ) => [name, /path$/.test(name) ? `${folder}/${value}` : value]);
        const { data, error } = await t.call(tool, Object.fromEntries(placed));
        assert.ok(error?.code !== "IO" || /loop/.test(error.message), error?.message);
        if (data?.backup_id) states.push(snapshot(t.at(folder)));
        else assert.deepEqual(snapshot(t.at(folder)), states.at(-1));
      }
      applied += states.length - 1;
      for (const state of states.slice(0, -1).reverse()) await reaches("undo_last", state);
      for (const state of states.slice(1)) await reaches("redo", state);
      await t.ok("backup", { action: "changes" });
      await reaches("rollback", states[0]);
    }),
    { seed: 1729, numRuns: 40 },
  );
  assert.ok(applied > 100, `only ${applied} changes were applied`);
});
