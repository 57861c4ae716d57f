import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { scenario } from "../support/scenario.ts";
import { serverCommand } from "../support/server.ts";
import { SAMPLES } from "./definitions_samples.ts";

const shop =
  "class Shop:\r\n    @cached\r\n    def total(self):\r\n        return 'é'\r\n\r\nclass Cart:\r\n    def total(self): pass\r\n";
const method = "    @cached\r\n    def total(self):\r\n        return 'é'\r\n";
const files = { "shop.py": shop, "wide.py": Buffer.from(`\ufeff${shop}`, "utf16le"), "notes.txt": "a\n" };
const read = async (scene, args) => (await scene.ok("read_file", args)).data;

scenario("every language has an outline in the running server", {
  files: Object.fromEntries(Object.entries(SAMPLES).map(([name, [source]]) => [name, source])),
}, async (scene) => {
  for (const [path, [, expected]] of Object.entries(SAMPLES)) {
    const { content } = await read(scene, { path, mode: "outline" });
    assert.equal(content.trimEnd().split("\n").length, expected.split(",").length, path);
  }
});

scenario("an outline nests definitions and gives their lines", { files }, async (scene) => {
  const outline = (args) => read(scene, { path: "shop.py", mode: "outline", ...args });
  assert.equal(
    (await outline()).content,
    "1-4 class Shop\n  2-4 method total(self)\n6-7 class Cart\n  7 method total(self)\n",
  );
  assert.equal((await outline({ symbol: "Cart" })).content, "6-7 class Cart\n  7 method total(self)\n");
  assert.equal((await outline({ end_line: 1 })).content, "1-4 class Shop\n");
});

scenario("a symbol comes as its own lines, in any encoding", { files }, async (scene) => {
  for (const path of ["shop.py", "wide.py"]) {
    const { content, start_line, end_line, truncated } = await read(scene, { path, symbol: "Shop.total" });
    assert.deepEqual([content, start_line, end_line, truncated], [method, 2, 4, false]);
  }
  const several = await read(scene, { paths: ["shop.py", "notes.txt"], symbol: "Shop.total" });
  assert.deepEqual([several.status, several.files[0].content], ["partial", method]);
});

scenario("a symbol that is unknown or not unique is refused with the choices", { files }, async (scene) => {
  const refused = (args, code) => scene.refused("read_file", { path: "shop.py", ...args }, code);
  assert.match((await refused({ symbol: "Shop.totl" }, "NOT_FOUND")).hint, /Shop\.total/);
  assert.match((await refused({ symbol: "total" }, "AMBIGUOUS")).message, /Shop\.total \(lines 2-4\), Cart\.total/);
  await refused({ symbol: "Shop", start_line: 6 }, "VALIDATION");
  await refused({ symbol: "Shop", encoding: "base64" }, "VALIDATION");
  await refused({ path: "notes.txt", mode: "outline" }, "VALIDATION");
});

const methods = Array.from({ length: 2500 }, (_, n) => `  m${n}() {}\n`).join("");
scenario("long outlines and symbols go on by their continuation", {
  files: { "big.js": `// big\nclass Big {\n${methods}}\nlet after;\n` },
}, async (scene) => {
  const whole = async (args) => {
    const { content, continuation } = await read(scene, { path: "big.js", ...args });
    return continuation ? [content, ...await whole({ ...args, ...continuation })] : [content];
  };
  const [symbol, outline] = [await whole({ symbol: "Big" }), await whole({ mode: "outline" })];
  assert.ok(symbol.length > 1 && outline.length > 1);
  assert.equal(symbol.join(""), `class Big {\n${methods}}\n`);
  assert.deepEqual(outline.join("").match(/\bm\d+/g), methods.match(/m\d+/g));
});

scenario("the outline of a broken file says that it is partial", {
  files: { "a.js": "function good() {}\nlet = = (;\n" },
}, async (scene) => {
  const { content, note } = await read(scene, { path: "a.js", mode: "outline" });
  assert.match(content, /^1 function good\(\)\n/);
  assert.match(note, /did not parse/);
});

scenario("Markdown's headings are its outline, and its sections are symbols", {
  files: { "a.md": "---\nk: v\n---\nGuide\n=====\n## Set up ##\n```sh\n# comment\n```\n## Use C#\ntext\n" },
}, async (scene) => {
  assert.equal(
    (await read(scene, { path: "a.md", mode: "outline" })).content,
    "4-11 # Guide\n  6-9 ## Set up\n  10-11 ## Use C#\n",
  );
  assert.equal((await read(scene, { path: "a.md", symbol: "Use C#" })).content, "## Use C#\ntext\n");
});

scenario("without leave to read the grammars, an outline is unavailable and edits go on", {
  files,
  start: false,
  // A compiled program's flags cannot be narrowed.
  ignore: !serverCommand().includes("-A"),
}, async (scene) => {
  const flags = ["read", "write"].map((kind) => `--allow-${kind}=${scene.base}`);
  await scene.start({ command: serverCommand().flatMap((word) => word === "-A" ? flags : word) });
  const { hint } = await scene.refused("read_file", { path: "shop.py", mode: "outline" }, "TOOL_UNAVAILABLE");
  assert.match(hint, /--allow-read/);
  const { data } = await scene.ok("edit_file", { path: "shop.py", old_text: "Cart:", new_text: "Cart(" });
  assert.deepEqual([data.status, data.structure_warning], ["applied", undefined]);
});
