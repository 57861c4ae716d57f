import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { scenario } from "../support/scenario.ts";
import { numberedLines } from "../support/tree.ts";

/** Each row is the file, the arguments, and the file afterwards or an error code. */
function table(name, tool, rows) {
  scenario(name, {}, async (scene) => {
    for (const [index, [before, args, expected]] of rows.entries()) {
      const path = `${index}.txt`;
      scene.write({ [path]: before });
      if (/^[A-Z_]{7,}$/.test(expected)) await scene.refused(tool, { path, ...args }, expected);
      else {
        await scene.ok(tool, { path, ...args });
        scene.holds(path, expected);
      }
    }
  });
}

const regex = (pattern, replacement, more) => ({ mode: "regex", pattern, replacement, ...more });
const pairs = (...list) => ({
  edits: list.map(([old_text, new_text, replace_all]) => ({ old_text, new_text, replace_all })),
});

table("search_replace changes every literal match", "edit_file", [
  ["a.c abc a.c", { pattern: "a.c", replacement: "$1" }, "$1 abc $1"],
  ["x X xy", { mode: "search_replace", old_text: "x", new_text: "", whole_word: true, ignore_case: true }, "  xy"],
  ["x x", { pattern: "x", replacement: "y", occurrence: 2 }, "x y"],
  ["x x", { pattern: "x", replacement: "y", expected_replacements: 3 }, "AMBIGUOUS"],
  ["\ta\n", { pattern: "  a", replacement: "b" }, "NO_MATCH"],
]);

table("a regex works line by line, with groups", "edit_file", [
  ["a=1\r\nb=2\n", regex("^(?<key>\\w)=(\\d)$", "$2:$<key>:${key}${2}0:$20"), "1:a:a10:10\r\n2:b:b20:20\n"],
  ["ab", regex("(a)(x)?", "[$&|$0|$$1|$2|$3|${no}|$'|\\n]"), "[a|a|$1||$3|${no}|$'|\\n]b"],
  ["a\n\nb\n", regex("^", "# "), "# a\n# \n# b\n"],
  ["a\r\nb", regex("$", ";"), "a;\r\nb;"],
  ["😀\n", regex(".", "<$&>"), "<😀>\n"],
  ['A"', regex('(?i)a\\"', "b"), "b"],
  ["n1 n1x", regex("n\\d", "m", { whole_word: true }), "m n1x"],
  ["a1 b2", { regex: true, old_text: "b\\d", new_text: "c" }, "a1 c"],
  ["a1 b2", { regex: true, old_text: "\\d", new_text: "c" }, "AMBIGUOUS"],
  ["a1 b2", { regex: true, pattern: "\\d", replacement: "" }, "a b"],
  ["a a a\r\n", {
    patterns: [{ pattern: "a", replacement: "b\n", limit: 2 }, { pattern: "^ b", replacement: "c" }],
  }, "b\r\nc\r\n a\r\n"],
  ["a", regex("(", ""), "VALIDATION"],
  ["a", regex("b", ""), "NO_MATCH"],
  [`${"a".repeat(60)}!`, regex("(a*)*\\1b", ""), "TIMEOUT"],
  ["a".repeat(200_000), regex("a", "b".repeat(1000)), "TOO_LARGE"],
]);

table("a range is whole lines", "edit_file", [
  ["1\n2\r\n3\n", { start_line: 2, new_text: "a\nb\n" }, "1\na\r\nb\r\n3\n"],
  ["1\n2", { start_line: 2, end_line: 2, new_text: "a\n" }, "1\na"],
  ["1\n2\n", { start_line: 1, end_line: 1, new_text: "\n" }, "\n2\n"],
  ["\ufeff1\n2\n3", { mode: "delete_range", start_line: 1, end_line: 2 }, "\ufeff3"],
  ["1\n2\n", { start_line: 1, end_line: 2 }, "VALIDATION"],
  ["1\n2", { mode: "delete_range", start_line: 2 }, "1\n"],
  ...[[0, 1], [2, 1], [1, 3], [3, 3]].map((
    [start_line, end_line],
  ) => ["1\n2\n", { start_line, end_line, new_text: "a" }, "VALIDATION"]),
  [numberedLines(99), { start_line: 1, new_text: numberedLines(99) }, "REWRITE_BLOCKED"],
]);

table("an insertion gets lines of its own", "edit_file", [
  ["a b c\r\nd\n", { anchor: "b", new_text: "x\n" }, "a b c\r\nx\r\nd\n"],
  ["a\nb\nc\n", { anchor: "a\nb\n", new_text: "x" }, "a\nb\nx\nc\n"],
  ["\ufeffa b\n", { anchor: "b", new_text: "x", position: "before" }, "\ufeffx\na b\n"],
  ["\ta\n", { anchor: "    a", new_text: "    b" }, "\ta\n\tb\n"],
  ["a\na\n", { anchor: "a", new_text: "x", occurrence: -1 }, "a\na\nx\n"],
  ["a\na\n", { anchor: "a", new_text: "x" }, "AMBIGUOUS"],
  ["a\n", { anchor: "b", new_text: "x" }, "NO_MATCH"],
]);

table("a parameter that the mode lacks or would ignore is refused, unless it is empty", "edit_file", [
  ...[
    {},
    { old_text: "a" },
    { pattern: "a" },
    { old_text: "a", new_text: "b", start_line: 1 },
    { mode: "delete_range", start_line: 1, new_text: "b" },
    { mode: "replace_range", start_line: 1 },
    { mode: "replace", pattern: "a", replacement: "b" },
    { mode: "regex", pattern: "a", old_text: "b", new_text: "c" },
    { anchor: "a", new_text: "b", replace_all: true },
    { ...pairs(["a", "b"]), old_text: "a" },
  ].map((args) => ["a\n", args, "VALIDATION"]),
  ["a\n", { old_text: "a", new_text: "b", pattern: "", edits: [], start_line: 0, position: "after" }, "b\n"],
  ["a b\n", pairs(["a", "b"], ["b", "a"]), "b a\n"],
]);

table("multi_edit finds anchors in the original, then in its own work", "multi_edit", [
  ["a\r\nb\nc\r\n", pairs(["c", "C"], ["a", "x\ny"], ["y\nb", "Y\nb"]), "x\r\nY\r\nb\nC\r\n"],
  ["k k j", pairs(["k", "j", true], ["j", "k"]), "j j k"],
  ["ab", pairs(["a", "1"], ["b", "2"]), "12"],
  ["abc", pairs(["ab", "1"], ["bc", "2"]), "VALIDATION"],
  ["a", pairs(), "VALIDATION"],
]);

scenario("a failed multi_edit gives every edit's outcome", { files: { f: "one\ntwo\ntwo\n" } }, async (scene) => {
  const args = { path: "f", ...pairs(["one", "1"], ["two", "2"], ["three", "3"]) };
  const { edits } = await scene.refused("multi_edit", args, "AMBIGUOUS");
  assert.deepEqual(edits.map(({ index, outcome }) => `${index} ${outcome}`), ["0 ok", "1 AMBIGUOUS", "2 NO_MATCH"]);
  assert.deepEqual(edits[1].lines, [2, 3]);
});

scenario("a pattern that found nothing is named", { files: { f: "a" } }, async (scene) => {
  const patterns = [{ pattern: "a", replacement: "b" }, { pattern: "z", replacement: "" }];
  assert.match((await scene.ok("edit_file", { path: "f", patterns })).data.note, /patterns\[1\]/);
});

scenario("a range edit of a file not read as it stands is stale", { files: { f: numberedLines(5) } }, async (scene) => {
  const stale = async () =>
    (await scene.ok("edit_file", { path: "f", mode: "delete_range", start_line: 1 })).data.stale_read;
  assert.equal(await stale(), true);
  scene.write({ f: numberedLines(6) });
  await scene.ok("read_file", { path: "f" });
  assert.equal(await stale(), undefined);
  scene.write({ f: numberedLines(7) });
  assert.equal(await stale(), true);
});

scenario("reads, facts, edits and reports agree on line numbers", {}, async (scene) => {
  for (const [ending, encoding] of [["\r", "utf8"], ["\r", "utf16le"], ["\r\n", "utf8"]]) {
    scene.write({ f: Buffer.from(`\ufeff${numberedLines(9).replaceAll("\n", ending)}`, encoding) });
    const { data: info } = await scene.ok("get_file_info", { path: "f" });
    assert.deepEqual([info.lines, info.line_endings], [9, ending === "\r" ? "cr" : "crlf"]);
    const read = async (args) => (await scene.ok("read_file", { path: "f", ...args })).data.content;
    assert.equal(await read({ start_line: 7, end_line: 7, max_line_length: 6 }), `line 7${ending}`);
    assert.equal(await read({ tail: 1, max_line_length: 4 }).then((line) => line.endsWith(`]${ending}`)), true);
    const { data } = await scene.ok("edit_file", { path: "f", start_line: 7, new_text: "x", diff_format: "summary" });
    assert.equal(data.verification_context, "@@ -7,1 +7,1 @@\n-line 7\n+x");
  }
  scene.write({ f: "1%\r2%\nend\n" });
  assert.equal((await scene.ok("get_file_info", { path: "f" })).data.lines, 2);
});

scenario(
  "text with a NUL counts as binary until its encoding is named",
  { files: { f: "a\0b\nc\n" } },
  async (scene) => {
    assert.match((await scene.ok("read_file", { path: "f" })).text, /encoding="utf-8"/);
    const args = { path: "f", old_text: "c", new_text: "d" };
    await scene.refused("edit_file", args, "ENCODING");
    await scene.ok("edit_file", { ...args, encoding: "utf-8" });
    scene.holds("f", "a\0b\nd\n");
  },
);

scenario(
  "a stray NUL among lines of text is read and kept",
  { files: { f: `a\0b\n${numberedLines(9)}` } },
  async (scene) => {
    assert.equal((await scene.ok("read_file", { path: "f", head: 1 })).data.content, "a\0b\n");
    await scene.ok("edit_file", { path: "f", old_text: "b", new_text: "c" });
    scene.holds("f", `a\0c\n${numberedLines(9)}`);
  },
);

scenario("undo keeps an outside change to a file with a stray NUL", {}, async (scene) => {
  const text = (first, last) => `${first}\na\0b\n${numberedLines(20)}${last}\n`;
  scene.write({ f: text("old", "end") });
  await scene.ok("edit_file", { path: "f", old_text: "old", new_text: "new" });
  scene.write({ f: text("new", "outside") });
  await scene.ok("backup", { action: "undo_last" });
  scene.holds("f", text("old", "outside"));
});
