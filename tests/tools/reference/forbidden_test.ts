import assert from "node:assert/strict";
import { referenceTools } from "../../../src/tools/reference/mod.ts";
import { arrange, CONTENT, reset, testForbiddenThings, TRACES } from "../../policy/forbidden_things.ts";
import { scenario } from "../../support/scenario.ts";

const readsText = ({ path }) => ({ reads: [{ path }, { path, head: 1 }, { path, tail: 2 }, { path: `${path}x` }] });
const lists = ({ folder }) => ({ reads: [{ path: folder }, { path: "." }] });
const ROWS = Object.entries({
  read_file: readsText,
  read_text_file: readsText,
  read_media_file: ({ path }) => ({ reads: [{ path }] }),
  read_multiple_files: ({ path }) => ({ reads: [{ paths: ["free.txt", path] }] }),
  write_file: ({ path }) => ({ changes: [{ path, content: "x" }] }),
  edit_file: ({ path }) => ({
    changes: [
      { path, edits: [{ oldText: "marker", newText: "x" }] },
      { path, edits: [{ oldText: "marker", newText: "x" }], dryRun: true },
      { path, edits: [{ oldText: "marker Clas!", newText: "x" }] },
    ],
  }),
  create_directory: ({ path }) => ({ changes: [{ path }, { path: `${path}/below` }] }),
  list_directory: lists,
  list_directory_with_sizes: lists,
  directory_tree: lists,
  move_file: ({ path }) => ({
    changes: [{ source: path, destination: "taken.txt" }, { source: "free.txt", destination: path }],
  }),
  search_files: ({ folder }) => ({ reads: [folder, "."].map((path) => ({ path, pattern: "**/*" })) }),
  get_file_info: ({ path }) => ({ reads: [{ path }] }),
  list_allowed_directories: () => ({ reads: [{}] }),
});

Deno.test("every reference tool has a row of forbidden calls", () => {
  assert.deepEqual(ROWS.map(([name]) => name).sort(), referenceTools().map(({ name }) => name).sort());
});

testForbiddenThings("reference", ROWS);

scenario("the same calls do reach a file that is not forbidden", { start: false }, async (t) => {
  const path = "open/unnamed.js";
  const stateOfIt = await arrange(t, { file: path }, "reference");
  const before = stateOfIt();
  for (const [tool, row] of ROWS.filter(([name]) => name !== "create_directory")) {
    const { reads, changes } = row({ path, folder: "open" });
    reset(t, { file: path }, {});
    const told = JSON.stringify((await t.ok(tool, (changes ?? reads)[0])).data);
    if (changes) assert.notDeepEqual(stateOfIt(), before, `${tool} changes nothing`);
    if (tool.startsWith("read_")) assert.ok(TRACES.some((trace) => told.includes(trace)), `${tool} shows nothing`);
    t.write({ [path]: CONTENT });
  }
});
