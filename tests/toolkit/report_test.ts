import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { scenario } from "../support/scenario.ts";
import { numberedLines } from "../support/tree.ts";

/** Each row is a name, a well-formed text with one 7 in it, what breaks it in place of the 7, and the line. */
const DATA_FILES = [
  ["a.json", '{\n"a": 7\n}', "7 x", 2],
  ["b.json", '\ufeff{\r"a": 7\r}', "7 7", 2],
  ["commented.json", '// yes\n{"a": 7}', "7 7", 2],
  ["tsconfig.app.json", '{\n/* yes */ "a": 7,\n}', '"', 2],
  ["App.csproj", Buffer.from('\ufeff<?xml version="1.0"?>\r\n<P>\r\n<A>7</A></P>', "utf16le"), "<B>", 3],
  ["a.xml", '<!DOCTYPE a [<!ENTITY e "x">]>\n<a>&e;7</a>', "</b>", 2],
  ["a.yaml", "a: !Ref x\n---\nb: 7\n", "c: d", 3],
  ["b.yml", "a: &x 1\nb: *x\nc: 7\n", "*y", 3],
  ["a.toml", "[t]\nbig = 9000000000000000000\na = 7\n", "x y", 3],
];

scenario("a data file that stops parsing is named with its line, once", {}, async (scene) => {
  for (const [path, content, breaking, line] of DATA_FILES) {
    scene.write({ [path]: content });
    const warning = async (new_text, dry_run) =>
      (await scene.ok("edit_file", { path, old_text: "7", new_text, dry_run })).data.structure_warning;
    assert.equal(await warning("8", true), undefined, path);
    assert.match(await warning(breaking, true) ?? path, new RegExp(`^${path} no longer parses: line ${line}, \\w`));
    assert.ok(await warning(breaking, false));
    assert.equal((await scene.ok("write_file", { path, content: "{<: [}" })).data.structure_warning, undefined);
  }
});

scenario("comments and trailing commas break plain JSON", { files: { "a.json": "[7]" } }, async (scene) => {
  for (const content of ["[7,]", "[7] // no"]) {
    assert.ok((await scene.ok("write_file", { path: "a.json", content, dry_run: true })).data.structure_warning);
  }
});

scenario("a large file's report counts and numbers its lines", {}, async (scene) => {
  scene.write({ f: numberedLines(500_000, (n) => `é ${n};`) });
  const edits = [["é 2;\n", ""], ["é 250000;", "a\nb"], ["é 500000;", "c"]]
    .map(([old_text, new_text]) => ({ old_text, new_text }));
  const { data } = await scene.ok("multi_edit", { path: "f", edits, dry_run: true });
  assert.deepEqual([data.lines_added, data.lines_removed], [3, 3]);
  const headers = ["@@ -1,4 +1,3 @@", "@@ -249998,5 +249997,6 @@", "@@ -499998,3 +499998,3 @@"];
  assert.deepEqual(data.verification_context.match(/^@@.*/gm), headers);
  const many = await scene.ok("edit_file", { path: "f", pattern: "77;", replacement: "77;\nnew" });
  assert.deepEqual([many.data.lines_added, many.data.lines_removed], [5000, 0]);
});

scenario("an append or an overwrite can warn too", { files: { "a.json": "{}", "b.json": "{}" } }, async (scene) => {
  for (const [path, mode] of [["a.json", "append"], ["b.json", "overwrite"]]) {
    assert.match((await scene.ok("write_file", { path, mode, content: "{" })).text, /structure_warning: .*line 1/);
  }
});

scenario("a file that defeats its parser is still changed", { files: { "a.json": "{}" } }, async (scene) => {
  const content = "[".repeat(200_000);
  assert.equal((await scene.ok("write_file", { path: "a.json", content })).data.verified, true);
  scene.holds("a.json", content);
});

scenario("diff_format sizes the diff", { files: { f: numberedLines(100) } }, async (scene) => {
  const sizes = { full: 201, auto: 41, summary: 11, stat: undefined, none: undefined };
  for (const [diff_format, lines] of Object.entries(sizes)) {
    const args = { path: "f", pattern: "line", replacement: "row", dry_run: true, diff_format };
    const { data } = await scene.ok("edit_file", args);
    assert.deepEqual([data.verification_context?.split("\n").length, data.lines_added], [lines, 100]);
  }
  scene.unchanged();
});

scenario("losing most of a file is a risk", { files: { f: numberedLines(40) } }, async (scene) => {
  const risk = async (end_line) =>
    (await scene.ok("edit_file", { path: "f", mode: "delete_range", start_line: 1, end_line })).data.risk_warning;
  assert.equal(await risk(5), undefined);
  assert.match(await risk(30), /Most lines of f/);
});
