import assert from "node:assert/strict";
import { scenario } from "../support/scenario.ts";

const pdf = "%PDF-1.4\n(Hello) Tj\n%%EOF\n";

scenario("a PDF in plain ASCII is binary to every tool", { files: { "a.pdf": pdf, "a.txt": pdf } }, async (t) => {
  const edit = { path: "a.pdf", old_text: "Hello", new_text: "Goodbye" };
  assert.equal((await t.ok("get_file_info", { path: "a.pdf" })).data.binary, true);
  await t.refused("edit_file", edit, "ENCODING");
  await t.ok("project_replace", { path: ".", find: "Hello", replace: "Hi" });
  assert.deepEqual([t.read("a.pdf"), t.read("a.txt")], [pdf, pdf.replace("Hello", "Hi")]);
  await t.ok("edit_file", { ...edit, encoding: "utf-8" });
  assert.equal(t.read("a.pdf"), pdf.replace("Hello", "Goodbye"));
});

const files = { ".editorconfig": "[*]\ncharset = koi8-r\n", "a.txt": Uint8Array.of(0x31, 0x20, 0xd1, 0x0a) };

scenario("the report of a change reads a file in the charset of .editorconfig", { files }, async (t) => {
  const { text } = await t.ok("edit_file", { path: "a.txt", old_text: "1", new_text: "2" });
  assert.match(text, /^\+2 я$/m);
});
