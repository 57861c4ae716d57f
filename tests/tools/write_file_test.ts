import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { scenario } from "../support/scenario.ts";
import { FOLDER, latin1, link, PIPE } from "../support/tree.ts";

const utf16 = (text) => Buffer.from(`\ufeff${text}`, "utf16le");

/** Each row is the file (undefined for none), the arguments, and the file afterwards. */
function writes(name, rows) {
  scenario(name, {}, async (scene) => {
    for (const [index, [before, args, after]] of rows.entries()) {
      const path = `new/${index}.txt`;
      if (before !== undefined) scene.write({ [path]: before });
      const { data } = await scene.ok("write_file", { path, ...args });
      scene.holds(path, after);
      const kept = args.mode === "append" ? Buffer.byteLength(before ?? "") : 0;
      assert.equal(data.bytes_written, Buffer.byteLength(after) - kept);
    }
  });
}

writes("a new file is written as given", [
  [undefined, { content: "a\r\nb\né" }, "a\r\nb\né"],
  [undefined, { content: "", mode: "create" }, ""],
  [undefined, { content_lines: ["a", ""], eol: "crlf" }, "a\r\n\r\n"],
  [undefined, { content_base64: "AAEC\n/w==" }, latin1("\0\x01\x02\xff")],
  [undefined, { content: "é", encoding: "utf-16le" }, utf16("é")],
  [undefined, { content: "a\n", mode: "append" }, "a\n"],
]);

writes("an overwrite keeps the encoding, the BOM and a uniform line ending", [
  [utf16("a\r\n"), { content: "é\nb\n" }, utf16("é\r\nb\r\n")],
  ["\ufeffa\n", { content: "\ufeffb\r\n" }, "\ufeffb\n"],
  ["a\r\nb\n", { content: "x\ny\r\n" }, "x\ny\r\n"],
  [latin1("café\n"), { content: "le café\n" }, latin1("le café\n")],
  [utf16("a\r\n"), { content: "é\n", encoding: "utf-8" }, "é\r\n"],
  [latin1("\0\0\x01\r\n"), { content: "text\n" }, "text\n"],
]);

const long = "a line\n".repeat(30_000);
writes("an append follows the file's encoding and its last line ending", [
  [utf16("a\r\n"), { content: "é\n", mode: "append" }, utf16("a\r\né\r\n")],
  [`${long}b\r\n`, { content_lines: ["c"], mode: "append" }, `${long}b\r\nc\r\n`],
  ["中".repeat(50_000), { content: "é", mode: "append" }, `${"中".repeat(50_000)}é`],
  ["1%\r9%", { content: " done\n", mode: "append" }, "1%\r9% done\n"],
  [latin1("é\n"), { content: "€", mode: "append", encoding: "cp1252" }, latin1("é\n\x80")],
]);

scenario("a new file follows .editorconfig and .gitattributes", {
  files: {
    ".editorconfig": "[*]\nend_of_line = crlf\n[*.cs]\ncharset = utf-8-bom\n[lib/**.md]\nend_of_line = unset\n",
    ".gitattributes": "*.sh text eol=lf\n",
    "own/.editorconfig": "root = true\n",
  },
}, async (scene) => {
  const expected = {
    "src/a.cs": "\ufeffa\r\nb\r\n",
    "src/a.sh": "a\nb\n",
    "lib/deep/a.md": "a\nb\r\n",
    "own/a.cs": "a\nb\r\n",
  };
  for (const [path, bytes] of Object.entries(expected)) {
    await scene.ok("write_file", { path, content: "a\nb\r\n" });
    scene.holds(path, bytes);
  }
});

scenario("a config that is a pipe, or a link out of the root, is not read", {
  files: { ".gitattributes": PIPE },
  ignore: Deno.build.os === "windows", // It has no such pipes.
  start: false,
}, async (scene) => {
  Deno.writeTextFileSync(`${scene.base}/.editorconfig`, "[*]\nend_of_line = crlf\n");
  scene.write({ ".editorconfig": link("../.editorconfig") });
  await scene.start();
  await scene.ok("write_file", { path: "a.txt", content: "a\n" });
  scene.holds("a.txt", "a\n");
});

scenario("a write that is unclear or would lose something is refused", {
  files: { "a.txt": "a\n", "old.txt": latin1(`${long}café\n`), folder: FOLDER },
}, async (scene) => {
  const refused = (args, code) => scene.refused("write_file", { path: "a.txt", ...args }, code);
  await refused({}, "VALIDATION");
  await refused({ content: "a", content_lines: ["b"] }, "VALIDATION");
  await refused({ content_base64: "not base64!" }, "VALIDATION");
  await refused({ content: "b", mode: "create" }, "EXISTS");
  await refused({ content: "中", encoding: "latin1" }, "ENCODING");
  await refused({ path: "old.txt", content: "ñ" }, "ENCODING");
  await refused({ path: "old.txt", content: "ñ", mode: "append" }, "ENCODING");
  await refused({ path: "folder", content: "b" }, "NOT_A_FILE");
});
