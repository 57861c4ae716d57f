import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { scenario } from "../../support/scenario.ts";
import { latin1 } from "../../support/tree.ts";

const replace = (more) => ["project_replace", { path: ".", find: "old", replace: "new", ...more }];
const utf16 = (text) => Buffer.from(`\ufeff${text}`, "utf16le");
const changed = (t) => Object.keys(t.initial).filter((name) => t.initial[name] !== t.snapshot()[name]);

scenario("each file keeps its encoding and line ends, and binaries are left", {
  files: { a: "old\r\nx\r\n", b: utf16("old\nx\n"), c: latin1("caf\xe9 old\nx"), d: latin1("\0\x01old\nx") },
}, async (t) => {
  const { data } = await t.ok(...replace({ find: "old\nx", replace: "$&\ny" }));
  assert.deepEqual([data.files_changed, data.replacements], [3, 3]);
  t.holds("a", "$&\r\ny\r\n");
  t.holds("b", utf16("$&\ny\n"));
  t.holds("c", latin1("caf\xe9 $&\ny"));
  await t.ok("backup", { action: "undo_last" });
  t.unchanged();
});

scenario(
  "a preview shows the longer words that would be hit",
  { files: { a: "old bold old_x", b: "old" } },
  async (t) => {
    assert.deepEqual((await t.ok(...replace({ preview: true }))).data.words, { old: 2, bold: 1, old_x: 1 });
    assert.deepEqual((await t.ok(...replace({ preview: true, whole_word: true }))).data.words, { old: 2 });
    t.unchanged();
  },
);

scenario("a regex takes groups, in any case", { files: { a: "f(1)\nF(2)\n" } }, async (t) => {
  await t.ok(...replace({ find: "^f\\((\\d)\\)$", replace: "g[$1]", literal: false, case_sensitive: false }));
  t.holds("a", "g[1]\ng[2]\n");
});

const PROJECT = { "src/a.ts": "old", "src/b.md": "old", "lib/c.ts": "old", "out/d.ts": "old", ".gitignore": "out/\n" };

scenario("the filters choose the files", { files: PROJECT }, async (t) => {
  for (
    const [filter, files] of [
      [{}, ["lib/c.ts", "src/a.ts", "src/b.md"]],
      [{ file_types: "ts" }, ["lib/c.ts", "src/a.ts"]],
      [{ exclude: ["src"] }, ["lib/c.ts"]],
      [{ include_paths: ["src"] }, ["src/a.ts", "src/b.md"]],
      [{ paths: ["out/d.ts"] }, ["out/d.ts"]],
      [{ path: "src", paths: ["a.ts", "src/a.ts"] }, ["src/a.ts"]],
      [{ path: "src/b.md" }, ["src/b.md"]],
    ]
  ) {
    await t.ok(...replace(filter));
    assert.deepEqual(changed(t), files, JSON.stringify(filter));
    await t.ok("backup", { action: "undo_last" });
  }
});

scenario(
  "a replace that cannot be whole changes nothing",
  { files: { ...PROJECT, z: latin1("caf\xe9 old") } },
  async (t) => {
    await t.refused(...replace({ max_files: 3 }), "TOO_LARGE");
    await t.refused(...replace({ find: "absent" }), "NO_MATCH");
    await t.refused(...replace({ find: "(", literal: false }), "VALIDATION");
    assert.match((await t.refused(...replace({ replace: "中" }), "ENCODING")).message, /^z: /);
  },
);

scenario("matches in a read-only root are named and left", { files: PROJECT, start: false }, async (t) => {
  await t.start({ flags: [`--read-root=${t.at("lib")}`] });
  const { data } = await t.ok(...replace());
  assert.deepEqual([data.status, changed(t)], ["partial", ["src/a.ts", "src/b.md"]]);
  assert.match(data.note, /lib\/c\.ts/);
});

scenario("analyze_operation rehearses, and rates the risk", {
  files: { "a.json": '{"a": 1}', "d/x": "12", "d/y": "3" },
}, async (t) => {
  const analyze = async (operation, path, more) => (await t.ok("analyze_operation", { operation, path, ...more })).data;
  assert.equal((await analyze("edit", "a.json", { old_text: "1", new_text: "22" })).risk, "low");
  assert.equal((await analyze("edit", "a.json", { old_text: "}", new_text: "" })).risk, "high");
  assert.equal((await analyze("write", "d/x", { content: "" })).risk, "medium");
  const { file_count, bytes_before, bytes_after, status } = await analyze("delete", "d");
  assert.deepEqual([file_count, bytes_before, bytes_after, status], [2, 3, 0, "simulated"]);
  await t.refused("analyze_operation", { operation: "edit", path: "a.json", old_text: "z", new_text: "" }, "NO_MATCH");
  assert.match((await analyze("file", "a.json")).advice, /whole/);
  assert.match((await analyze("file", "d")).advice, /folder/);
  t.unchanged();
  t.write({ "big.py": "x = 1\n".repeat(30_000) });
  assert.match((await analyze("optimize", "big.py")).advice, /outline/);
});
