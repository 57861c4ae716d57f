import assert from "node:assert/strict";
import { scenario } from "../support/scenario.ts";

const BOX = "class Box:\n    # The area.\n    @cached\n    def area(self):\n        return 1\n\n" +
  "    def edge(self):\n        return 1\n\n\ndef free():\n    return 1\n";

scenario("an edit can name its place by symbol", {}, async (t) => {
  for (
    const [path, before, args, after] of [
      ["a.py", BOX, { symbol: "free", old_text: "1", new_text: "2" }, BOX.replace(/1\n$/, "2\n")],
      ["a.py", BOX, { symbol: "area", mode: "delete_range" }, BOX.replace(/ {4}# The[^]*?\n\n/, "")],
      ["a.py", BOX, { symbol: "edge", mode: "delete_range" }, BOX.replace(/\n {4}def edge.*\n.*\n/, "")],
      [
        "a.py",
        BOX,
        { symbol: "area", position: "before", new_text: 'def s(self):\n    return """a\nb"""' },
        BOX.replace("    # The", '    def s(self):\n        return """a\nb"""\n\n    # The'),
      ],
      ["a.py", BOX, { symbol: "free", position: "after", new_text: "x = 1\n" }, `${BOX}\n\nx = 1\n`],
      [
        "a.ts",
        "class A {\r\n\t/** Doc. */\r\n\tf() {}\r\n}\r\n",
        { symbol: "A.f", new_text: "f() {\n  return 1;\n}" },
        "class A {\r\n\t/** Doc. */\r\n\tf() {\r\n\t\treturn 1;\r\n\t}\r\n}\r\n",
      ],
      ["a.js", "class A { f() {} g() {} }\n", { symbol: "f", new_text: "h() {}" }, "class A { h() {} g() {} }\n"],
      ["a.rs", "/// Doc.\n#[test]\nfn a() {}\n\nfn b() {}\n", { symbol: "a", mode: "delete_range" }, "fn b() {}\n"],
      ["a.md", "# A\n\nold\n\n\n# B\n", { symbol: "A", new_text: "# A\n\nnew\n" }, "# A\n\nnew\n\n\n# B\n"],
      [
        "a.md",
        "# A\n\nold\n\n# B\n",
        { symbol: "A", position: "after", new_text: "# N" },
        "# A\n\nold\n\n# N\n\n# B\n",
      ],
    ]
  ) {
    t.write({ [path]: before });
    await t.ok("edit_file", { path, ...args });
    t.holds(path, after);
  }
  t.write({ "a.py": BOX, "b.js": "function f() {\n  if (a) {\n}\n" });
  await t.refused("edit_file", { path: "a.py", symbol: "edge", old_text: "cached", new_text: "" }, "NO_MATCH");
  const twice = await t.refused(
    "edit_file",
    { path: "a.py", symbol: "Box", old_text: "1", new_text: "2" },
    "AMBIGUOUS",
  );
  assert.deepEqual(twice.lines, [5, 8]);
  await t.refused("edit_file", { path: "a.py", symbol: "edge" }, "VALIDATION");
  await t.refused("edit_file", { path: "a.py", symbol: "edge", mode: "regex", new_text: "2" }, "VALIDATION");
  await t.refused("edit_file", { path: "a.js", symbol: "g", mode: "delete_range" }, "VALIDATION");
  await t.refused("edit_file", { path: "b.js", symbol: "f", new_text: "function f() {}" }, "VALIDATION");

  t.write({ "c.ts": "const a = 1;\n\n/** Doc. */\nexport function sum() {}\n\nconst b = 2;\n", "d.ts": "sum();\n" });
  const extract = { type: "extract", source: "c.ts", destination: "e.ts", symbol: "sum" };
  const { data } = await t.ok("batch_operations", { request: { operations: [extract] } });
  t.holds("c.ts", "const a = 1;\n\nconst b = 2;\n");
  t.holds("e.ts", "/** Doc. */\nexport function sum() {}\n");
  assert.deepEqual(data.referenced_by, ["d.ts"]);
});

scenario("outlines cover signatures, tests, keys and more languages, and several parts are one read", {}, async (t) => {
  for (
    const [path, text, outline] of [
      ["a.ts", 'describe("cart", () => {\n  it("adds", () => {});\n});\n', "1-3 test cart\n  2 test adds\n"],
      [
        "b.ts",
        "const f = async (\n  a: number,\n): Promise<void> => {};\n",
        "1-3 function f(a: number): Promise<void>\n",
      ],
      ["a.json", '{\n "a": {\n  "b": [{ "c": 1 }]\n }\n}', "2-4 key a\n  3 key b\n    3 key 0\n      3 key c\n"],
      ["a.yml", "jobs:\n  test:\n    - x\n\nname: n\n", "1-3 key jobs\n  2-3 key test\n5 key name\n"],
      ["a.toml", 'n = """\nx = 1\n"""\n[tool."a"]\nb = [\n 1,\n]\n', "1-3 key n\n4-7 key tool.a\n  5-7 key b\n"],
      ["a.sh", "deploy() {\n  :\n}\n", "1-3 function deploy()\n"],
      ["a.ps1", "function Get-A($x) { 1 }\n", "1 function Get-A($x)\n"],
      ["a.kt", "class A {\n  fun f(a: Int): Int = a\n}\n", "1-3 class A\n  2 method f(a: Int): Int\n"],
      ["a.svelte", "<p>{a}</p>\n<script>\nfunction go() {}\n</script>\n", "3 function go()\n"],
    ]
  ) {
    t.write({ [path]: text });
    assert.equal((await t.ok("read_file", { path, mode: "outline" })).data.content, outline);
  }
  const read = async (args) => (await t.ok("read_file", { path: "c.ts", ...args })).data;
  assert.equal((await read({ path: "a.toml", symbol: "tool.a.b" })).content, "b = [\n 1,\n]\n");
  t.write({ "c.ts": "function f(a: 1);\nfunction f(a) {}\n\nfunction g() {}\n\nfunction h() {}\n" });
  const overloads = "==> lines 1-2\nfunction f(a: 1);\nfunction f(a) {}\n";
  assert.equal((await read({ symbol: "f" })).content, overloads);
  const parts = { symbols: ["f"], ranges: ["6", "2-2"], max_lines: 2 };
  const first = await read(parts);
  assert.equal(first.content, overloads);
  assert.equal((await read({ ...parts, ...first.continuation })).content, "==> lines 6-6\nfunction h() {}\n");
  await t.refused("read_file", { path: "c.ts", ranges: ["5-2"] }, "VALIDATION");
});

scenario("the map ranks by use and follows changes, and impact and lint own up to unparsed files", {
  files: {
    "a.ts": 'import { settle } from "./z.ts";\nexport function first() {\n  return settle(1);\n}\n',
    "z.ts": "export function settle(amount: number): string {}\n",
    "v.razor": "@settle() @settled()\n",
  },
}, async (t) => {
  const map = async () => (await t.ok("analyze_code", { action: "map", max_bytes: 60 })).data.findings;
  assert.deepEqual(await map(), [{ path: "z.ts", definitions: ["1:function settle(amount: number): string"] }]);
  t.write({ "z.ts": "export function settle(amount: bigint): string {}\n" });
  assert.match((await map())[0].definitions[0], /bigint/);
  const { findings } = (await t.ok("analyze_code", { action: "impact", query: "settle" })).data;
  assert.deepEqual(findings.filter(({ path }) => path === "v.razor").map(({ kind }) => kind), ["mention"]);
  assert.match((await t.ok("analyze_code", { action: "lint" })).text, /Syntax not checked.*v.razor/);
});
