import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { scenario } from "../support/scenario.ts";
import { latin1, numberedLines } from "../support/tree.ts";

/** Each row is the file, old_text, new_text, the file afterwards, and more arguments. */
function edits(name, method, rows) {
  scenario(name, {}, async (scene) => {
    for (const [index, [before, old_text, new_text, after, more]] of rows.entries()) {
      const path = `${index}.txt`;
      scene.write({ [path]: before });
      const { data } = await scene.ok("edit_file", { path, old_text, new_text, ...more });
      scene.holds(path, after);
      assert.equal(data.match_method, method, path);
    }
  });
}

function refusal(scene, content, args, code) {
  scene.write({ "f.txt": content });
  return scene.refused("edit_file", { path: "f.txt", new_text: "x", ...args }, code);
}

const utf16be = (text) => Buffer.from(`\ufeff${text}`, "utf16le").swap16();

edits("lines keep their endings and new ones take the ending where they land", "exact", [
  ["a\r\nb\nc\r\nd\n", "a\nb\nc", "a\nc", "a\r\nc\r\nd\n"],
  ["a\r\nb\nc\r\n", "a\nb\nc\n", "new\na\nb\nc\n", "new\r\na\r\nb\nc\r\n"],
  ["a\nb\r\nc\n", "b", "up\nb\ndown", "a\nup\r\nb\r\ndown\r\nc\n"],
  ["a\r\nb\nc\n", "a\nb", "b\nnew", "b\nnew\nc\n"],
  ["a\nb\r\nc", "c", "c\nd", "a\nb\r\nc\r\nd"],
  ["a\nb\n", "a\r\nb", "a\r\nx\r\nb", "a\nx\nb\n"],
  ["a\rb\r", "a\nb", "a\nx\nb", "a\rx\rb\r"],
  ["a\r\r\nb\r\n", "b", "c", "a\r\r\nc\r\n"],
  ["one", "one", "1\r\n2", "1\r\n2"],
]);

edits("the encoding and bytes that mean nothing in it are kept", "exact", [
  [utf16be("😀 a\r\n"), "a", "é\nb", utf16be("😀 é\r\nb\r\n")],
  [latin1("1 café 1\n"), "1 café 1", "2 café 2", latin1("2 café 2\n")],
  [latin1("1 \xff 1\n"), "1 \ufffd 1", "2 \ufffd 2", latin1("2 \xff 2\n"), { encoding: "utf-8" }],
  [latin1("\x95\x5c\\\n"), "\\", "あ", latin1("\x95\x5c\x82\xa0\n"), { encoding: "sjis" }],
  ["\ufeffa\n", "\ufeffa", "\ufeffb", "\ufeffb\n"],
]);

edits("options choose among matches", "exact", [
  ["aaaaa", "aa", "b", "bba", { replace_all: true }],
  ["k k k", "k", "j", "k j k", { occurrence: -2 }],
  ["k k", "k", "j", "j j", { expected_replacements: 2 }],
  ["id idé _id id.", "id", "n", "n idé _id n.", { whole_word: true, replace_all: true }],
  ["İ Été\n", "éTÉ", "x", "İ x\n", { case_sensitive: false }],
]);

edits("trailing blanks are forgiven, and lines that stay keep theirs", "trailing_whitespace", [
  ["a  \nb\t\nc\n", "a\nb\n", "a\nB\n", "a  \nB\nc\n"],
  ["a\nb\nc\n", "b \n", "", "a\nc\n"],
  ["a\nb", "b\n", "c\n", "a\nc"],
]);

edits("a uniform change of indent is forgiven and applied to new_text", "indentation", [
  ["  a\n\n    b\n", "a\n\n  b", "a\n\n  c\n\nd", "  a\n\n    c\n\n  d\n"],
  ["a\n  b\n", "    a\n      b", "    a\n        c", "a\n    c\n"],
  ["\ta\n\t\tb\n", "  a\n    b", "  a\n      c", "\ta\n\t\t\tc\n"],
  ["    a\n        b\n", "\ta\n\t\tb", "\ta\n\t\tc", "    a\n        c\n"],
  ["\t\ta\n\t\t\tb\n", "a\n    b", "a\n    c", "\t\ta\n\t\t\tc\n"],
  ["\ta\n\tb\n", "a\nb", "if x:\n    a\nb", "\tif x:\n\t\ta\n\tb\n"],
  [" a\n b\n  a\n  b\n", "a\nb", "c", " c\n  c\n", { replace_all: true }],
]);

scenario("nothing looser than blanks matches", {}, async (scene) => {
  await refusal(scene, "  a\n    b\n", { old_text: "a\nb" }, "NO_MATCH");
  await refusal(scene, "  a\n  b\n", { old_text: "a\nb", strict: true }, "NO_MATCH");
  await refusal(scene, "a  b\n", { old_text: "a b" }, "NO_MATCH");
  await refusal(scene, "a\n\nb\n", { old_text: "  " }, "NO_MATCH");
  await refusal(scene, "a\nb\n", { old_text: "a\\nb" }, "NO_MATCH");
  await refusal(scene, "", { old_text: "a" }, "NO_MATCH");
});

scenario("several matches are refused with their lines", {}, async (scene) => {
  assert.deepEqual((await refusal(scene, "k\n\nk\n", { old_text: "k" }, "AMBIGUOUS")).lines, [1, 3]);
  await refusal(scene, "aaa", { old_text: "aa" }, "AMBIGUOUS");
  await refusal(scene, " a\n b\n  a\n  b\n", { old_text: "a\nb" }, "AMBIGUOUS");
  await refusal(scene, "k", { old_text: "k", expected_replacements: 2 }, "AMBIGUOUS");
  await refusal(scene, "k k", { old_text: "k", occurrence: 3 }, "NO_MATCH");
  const many = await refusal(scene, numberedLines(50_000), { old_text: "line" }, "AMBIGUOUS");
  assert.equal(many.match_count, 50_000);
  assert.ok(JSON.stringify(many).length < 1000);
});

scenario("a miss quotes the nearest text and names the first difference", {}, async (scene) => {
  const code = `${numberedLines(30)}function pay() {\n  send(“total”);\n}\n`;
  const block = await refusal(scene, code, { old_text: 'function pay() {\n  send("total");\n}' }, "NO_MATCH");
  assert.deepEqual(block.nearest, { line: 31, text: "function pay() {\n  send(“total”);\n}" });
  assert.match(block.message, /line 32, column 8.*U\+201C.*U\+0022/);

  const padding = "x=1;".repeat(100_000);
  const long = await refusal(scene, `${padding}retries=3;${padding}`, { old_text: "retries=4;" }, "NO_MATCH");
  assert.ok(long.nearest.text.includes("retries=3;") && long.nearest.text.length < 300);
  assert.match(long.message, /"3".*"4"/);
});

scenario("text that could be written wrongly is refused", {}, async (scene) => {
  await refusal(scene, latin1("café\nn\n"), { old_text: "n", new_text: "é" }, "ENCODING");
  await refusal(scene, "n\n", { old_text: "n", new_text: "\ud83d" }, "ENCODING");
  await refusal(scene, latin1("n\0\0\x01"), { old_text: "n" }, "ENCODING");
  await refusal(scene, "n\n", { old_text: "n", encoding: "klingon" }, "VALIDATION");
  await refusal(scene, "n\n", { old_text: "n", occurrence: 1, replace_all: true }, "VALIDATION");
});

scenario(".editorconfig settles the encoding of an old file", {
  files: { ".editorconfig": "[*.{ini,txt}]\ncharset = latin1\n", "deep/f.txt": latin1("café\nn\n") },
}, async (scene) => {
  await scene.ok("edit_file", { path: "deep/f.txt", old_text: "n", new_text: "ñ" });
  scene.holds("deep/f.txt", latin1("café\nñ\n"));
});

scenario("a whole file sent as new_text needs allow_rewrite, but a long addition does not", {}, async (scene) => {
  const body = numberedLines(100);
  const rewrite = { old_text: "top\n", new_text: `TOP\n${body}` };
  await refusal(scene, `top\n${body}`, rewrite, "REWRITE_BLOCKED");
  await scene.ok("edit_file", { path: "f.txt", ...rewrite, allow_rewrite: true });
  scene.holds("f.txt", `TOP\n${body}${body}`);
  await scene.ok("edit_file", { path: "f.txt", old_text: "TOP\n", new_text: numberedLines(300, (n) => `new ${n}`) });
});

scenario("the hint for a miss is one that the call can follow", { files: { f: "Totals\n" } }, async (scene) => {
  const edit = { old_text: "total", new_text: "sum" };
  const { hint } = await scene.refused("multi_edit", { path: "f", edits: [edit] }, "NO_MATCH");
  assert.match(hint, /letter case/);
  assert.doesNotMatch(hint, /case_sensitive/, "multi_edit has no such parameter");
  const args = { path: "f", ...edit, case_sensitive: false, whole_word: true };
  assert.match((await scene.refused("edit_file", args, "NO_MATCH")).hint, /whole_word/);
});

scenario("a miss by letter case is placed at the letter, not at the line's start", {}, async (scene) => {
  const { message } = await refusal(scene, "the key = marker;\n", { old_text: "MARKER" }, "NO_MATCH");
  assert.match(message, /column 11, the file has "m".* "M"/);
});
