import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { scenario } from "../support/scenario.ts";
import { FOLDER } from "../support/tree.ts";

const files = { ".gitignore": "out\n", ".git/HEAD": "", "out/x": "", "src/a.log": "", "src/deep/b.ts": "", e: FOLDER };
const many = (folder, count) => Object.fromEntries(Array.from({ length: count }, (_, n) => [`${folder}f${n}`, ""]));

scenario("a tree has two levels, and leaves out what is ignored or excluded", { files }, async (t) => {
  const { text, data } = await t.ok("directory_tree", {});
  assert.equal(data.tree, "./\n├── .gitignore\n├── e/\n└── src/\n    ├── a.log\n    └── deep/");
  assert.equal(text, `${data.tree}\nSkipped 1 ignored folder.`);
  const all = await t.ok("directory_tree", { respect_ignore: false, max_depth: 1, exclude: [".gitignore", "e/"] });
  assert.equal(all.text, "./\n├── out/\n└── src/");
  const json = await t.ok("directory_tree", { path: "src", exclude: "*.log", output_format: "json" });
  assert.deepEqual(json.data.entries, [{ name: "deep", type: "dir", children: [{ name: "b.ts", type: "file" }] }]);
  assert.deepEqual(JSON.parse(json.text), json.data);
  assert.equal((await t.ok("directory_tree", { path: "e" })).data.status, "empty");
  await t.refused("directory_tree", { path: "src/a.log" }, "VALIDATION");
});

scenario("neither a wide folder nor a wide top hides a small deep one", {
  files: { ...many("", 300), ...many("a/", 400), "z/y/main.ts": "" },
}, async (t) => {
  const { text, data } = await t.ok("directory_tree", { max_depth: 3, max_nodes: 100 });
  assert.match(text, /^\.\/ \(\+\d+ more\)\n├── a\/ \(\+\d+ more\)\n[^]*└── z\/\n {4}└── y\/\n {8}└── main\.ts/);
  assert.equal(data.tree.split("\n").length - 1, 100);
  assert.deepEqual([data.total, data.hidden_count], [704, 604]);
  const { tool, ...args } = data.continuation;
  assert.equal((await t.ok(tool, args)).data.total, 400);
});

scenario("a tree is shared out to fit the size limit in both forms", {
  files: { ...many(`a/${"é".repeat(40)}`, 200), "z/main.ts": "" },
  flags: ["--max-response-size=4KB"],
}, async (t) => {
  for (const output_format of ["tree", "json"]) {
    const { text, data } = await t.ok("directory_tree", { output_format });
    for (const form of [text, JSON.stringify(data)]) {
      assert.ok(Buffer.byteLength(form) <= 4096 && Buffer.byteLength(form) > 3500);
      assert.match(form, /main\.ts/);
      assert.equal(form.match(/éf\d/g).length + data.hidden_count, 200);
    }
  }
});
