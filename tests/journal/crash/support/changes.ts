// The changes that the crash tests interrupt. A tool with no row here gets one from its examples
// (example_changes.ts), so add rows only for ways of changing files that its first example does not show.
import fs from "node:fs";
import path from "node:path";
import { link, numberedLines } from "../../../support/tree.ts";

const TREE = { "tree/a.txt": "a\n", "tree/sub/run.sh": "run\n", "tree/to-a": link("a.txt") };

function decorateTree(root) {
  fs.chmodSync(path.join(root, "tree/sub/run.sh"), 0o755);
  fs.linkSync(path.join(root, "tree/a.txt"), path.join(root, "tree/sub/twin.txt"));
}

const tree = { files: TREE, arrange: decorateTree };
const streamed = {
  streamedAbove: 256 * 1024,
  files: { "big.csv": `id,text\n${numberedLines(300, (n) => `${n},`.padEnd(900, "x"))}` },
};
const reference = { settings: { profile: "reference" }, files: { a: "one\ntwo\n" } };
const rename = (from, to) => `diff --git a/${from} b/${to}\nrename from ${from}\nrename to ${to}\n`;
export const update = (name, from, to) =>
  `diff --git a/${name} b/${name}\n--- a/${name}\n+++ b/${name}\n@@ -1 +1 @@\n-${from}\n+${to}\n`;
export const add = (name, line) =>
  `diff --git a/${name} b/${name}\nnew file mode 100644\n--- /dev/null\n+++ b/${name}\n@@ -0,0 +1 @@\n+${line}\n`;

/**
 * `files` and `arrange` build the root. `far` puts the store and a second root, `../device/far`, on another device.
 * `newStore` lets the change make the store. `final` has no undo. `undoToo` adds a row for the change's undo.
 * `settings` are those of the server that makes the change. `streamedAbove` lets a small file stand for one over 64 MB.
 */
const ROWS = [
  {
    name: "a new file with its parents, in a new store",
    newStore: true,
    call: ["write_file", { path: "a/b/new.txt", content: "new\n" }],
  },
  { name: "a new file with a parent", call: ["write_file", { path: "a/new.txt", content: "new\n" }], undoToo: true },
  {
    name: "a replaced file",
    files: { "run.sh": "one\ntwo\n" },
    arrange: (root) => fs.chmodSync(path.join(root, "run.sh"), 0o750),
    call: ["edit_file", { path: "run.sh", old_text: "two", new_text: "three" }],
    undoToo: true,
  },
  {
    name: "a replaced file too large for the database",
    files: { "big.txt": numberedLines(300, (n) => `line ${n} `.padEnd(900, "x")) },
    call: ["edit_file", { path: "big.txt", old_text: "line 150 ", new_text: "middle " }],
  },
  {
    name: "a streamed column edit",
    ...streamed,
    call: ["edit_file", { path: "big.csv", column: "id", old_text: "150", new_text: "middle" }],
    undoToo: true,
  },
  {
    name: "a folder sorted by template",
    files: { "a.pdf": "a", "b.txt": "b" },
    call: ["batch_operations", { rename: { path: ".", mode: "template", to: "{ext}/", file_pattern: "?.*" } }],
  },
  {
    name: "an append",
    files: { "app.log": "started\n" },
    call: ["write_file", { path: "app.log", content: "listening\nstopped\n", mode: "append" }],
    undoToo: true,
  },
  {
    name: "a hard-linked file, written in place",
    files: { "a.txt": "the old and longer text\n" },
    arrange: (root) => fs.linkSync(path.join(root, "a.txt"), path.join(root, "twin.txt")),
    call: ["write_file", { path: "a.txt", content: "NEW TEXT\n" }],
    undoToo: true,
  },
  {
    name: "a shell script",
    files: { "list.txt": "b\na\n" },
    call: ["bash", { command: "sort list.txt > new.txt; echo c >> new.txt; rm list.txt; mv new.txt list.txt" }],
    undoToo: true,
  },
  { name: "a minified file", files: { "a.js": "let a = 1;\n" }, call: ["minify_js", { path: "a.js" }] },
  {
    name: "a replace across files",
    files: { "a.txt": "old\n", "d/b.txt": "old old\r\n" },
    call: ["project_replace", { path: ".", find: "old", replace: "new" }],
  },
  {
    name: "a batch whose steps build on each other",
    files: { "a.txt": "1\n2\n" },
    call: ["batch_operations", {
      request: {
        operations: [
          { type: "extract", source: "a.txt", destination: "d/two.txt", start_line: 2, end_line: 2 },
          { type: "move", source: "d", destination: "e" },
          { type: "edit", path: "e/two.txt", old_text: "2", new_text: "two" },
        ],
      },
    }],
  },
  { name: "a moved file", files: { a: "a\n" }, call: ["move_file", { source_path: "a", dest_path: "new/b" }] },
  { name: "a moved folder", ...tree, call: ["move_file", { source_path: "tree", dest_path: "moved" }] },
  {
    name: "a move over another file",
    files: { a: "a\n", b: "b\n" },
    call: ["move_file", { source_path: "a", dest_path: "b", overwrite: true }],
    undoToo: true,
  },
  { name: "a copied folder", ...tree, call: ["copy_file", { source_path: "tree", dest_path: "copy" }] },
  { name: "a trashed folder", ...tree, call: ["delete_file", { path: "tree" }], undoToo: true },
  {
    name: "a permanent delete",
    ...tree,
    call: ["delete_file", { paths: ["tree/sub", "tree/to-a"], permanent: true }],
    final: true,
  },
  {
    name: "a patch of many files that swaps two names",
    files: { left: "left\n", right: "right\n", "edit.txt": "old\n", "gone.txt": "gone\n" },
    call: ["apply_patch", {
      path: ".",
      patch: update("edit.txt", "old", "new") + rename("left", "right") + rename("right", "left") +
        add("made/new.txt", "made") +
        "diff --git a/gone.txt b/gone.txt\ndeleted file mode 100644\n--- a/gone.txt\n+++ /dev/null\n@@ -1 +0,0 @@\n-gone\n",
    }],
    undoToo: true,
  },
  {
    name: "a move across devices",
    ...tree,
    far: true,
    call: ["move_file", { source_path: "tree", dest_path: "../device/far/tree" }],
  },
  {
    name: "a trash across devices",
    files: { "tree/a.txt": "a\n" },
    far: true,
    call: ["delete_file", { path: "tree" }],
    undoToo: true,
  },
  { name: "the reference profile's write", ...reference, call: ["write_file", { path: "a", content: "new\n" }] },
  {
    name: "the reference profile's edit",
    ...reference,
    call: ["edit_file", { path: "a", edits: [{ oldText: "one", newText: "1" }, { oldText: "two", newText: "2" }] }],
  },
  { name: "the reference profile's move", ...reference, call: ["move_file", { source: "a", destination: "d/b" }] },
  { name: "the reference profile's new folders", ...reference, call: ["create_directory", { path: "d/e/f" }] },
];

export const UNDO = ["backup", { action: "undo_last" }];
export const EARLIER = ["write_file", { path: "earlier.txt", content: "earlier\n" }];

export const CHANGES = ROWS.flatMap((row) => {
  const change = { ...row, before: row.newStore ? [] : [EARLIER] };
  const undo = { ...row, name: `the undo of ${row.name}`, before: [row.call], call: UNDO, final: true };
  return row.undoToo ? [change, undo] : [change];
});
