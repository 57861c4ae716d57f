import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { searchScenario } from "./both_ways.ts";

const paths = ({ data }) => data.matches.map(({ path }) => path);
const finder = (t) => async (pattern, more) => paths(await t.ok("search_files", { pattern, ...more }));
const empty = (names) => Object.fromEntries(names.map((name) => [name, ""]));

searchScenario("a name pattern is a glob or a fragment in any case", {
  files: empty(["Cart.ts", "src/cart/x.md", "src/a.ts", "src/a[1].txt", "cafe\u0301.md"]),
}, async (t) => {
  const find = finder(t);
  assert.deepEqual(await find("CART"), ["Cart.ts", "src/cart"]);
  assert.deepEqual(await find("cart", { type: "file" }), ["Cart.ts"]);
  assert.deepEqual(await find("cart/x"), ["src/cart/x.md"]);
  assert.deepEqual(await find("CAFÉ"), ["cafe\u0301.md"]);
  assert.deepEqual(await find("c*.ts"), []);
  assert.deepEqual(await find("c*.ts", { case_sensitive: false }), ["Cart.ts"]);
  assert.deepEqual(await find("[1]", { literal: true }), ["src/a[1].txt"]);
  for (const glob of ["*.ts", "./*.ts", "src/*.ts"]) assert.deepEqual(await find(glob, { path: "src" }), ["src/a.ts"]);
  assert.match((await t.ok("search_files", { pattern: "cart" })).text, /^Cart\.ts\nsrc\/cart\/\n.*include_content/);
});

searchScenario("a bracketed folder is literal, however far along the walk it lies", {
  files: empty(["app/A/p.ts", "app/[A]/p.ts", ...Array.from({ length: 100 }, (_, n) => `app/B/${n}`)]),
}, async (t) => assert.deepEqual(await finder(t)("app/[A]/*.ts"), ["app/[A]/p.ts"]));

searchScenario("file_types and exclude are read as people write them", {
  files: empty(["Makefile", "a.log", "a.md", "a.ts", "a_test.go", "dist/b.ts", "lib/dist/c.ts", "parts"]),
}, async (t) => {
  const find = (more) => finder(t)("*", { type: "file", ...more });
  for (const file_types of ["md, log", [".md", "*.log"], "*.{md,log}", "{md,log}"]) {
    assert.deepEqual(await find({ file_types }), ["a.log", "a.md"]);
  }
  assert.deepEqual(await find({ file_types: "Makefile,_test.go" }), ["Makefile", "a_test.go"]);
  for (const exclude of ["dist", "dist/", "**/dist/**", "dist,x"]) {
    assert.deepEqual(await find({ file_types: "ts", exclude }), ["a.ts"]);
  }
  assert.deepEqual(await find({ file_types: "ts", exclude: "dist/**" }), ["a.ts", "lib/dist/c.ts"]);
  assert.deepEqual(await find({ path: "lib", exclude: "lib/dist" }), []);
});

searchScenario("contents are searched when asked for, or when no name matches", {
  files: { "needle.txt": "pin\n", "b.txt": "needle f(\n" },
}, async (t) => {
  const find = finder(t);
  assert.deepEqual(await find("needle"), ["needle.txt"]);
  for (const more of [{ whole_word: true }, { count_only: true }, { context_lines: 0 }, { path: "b.txt" }]) {
    assert.deepEqual(await find("needle", more), ["b.txt"]);
  }
  const fallen = await t.ok("search_files", { pattern: "p.*n" });
  assert.deepEqual(paths(fallen), ["needle.txt"]);
  for (const form of [fallen.text, fallen.data.note]) assert.match(form, /^No name matches, so contents/);
  for (const args of [{ include_content: false }, { type: "file" }, { pattern: "*pin" }, { pattern: "f(" }]) {
    const { text, data } = await t.ok("search_files", { pattern: "pin", ...args });
    assert.equal(data.status, "empty");
    assert.match(text, /^No name at "\."[^]*include_content/);
  }
  await t.refused("search_files", { pattern: "x", type: "dir", include_content: true }, "VALIDATION");
});

searchScenario("pages of names fit, and neither skip nor repeat", {
  files: empty(Array.from({ length: 150 }, (_, n) => `d${n % 3}/${n}${"é".repeat(n % 50)}.x`)),
  flags: ["--max-response-size=4KB"],
}, async (t) => {
  for (const output_format of ["text", "json"]) {
    const seen = [];
    for (let next = { next_offset: 0 }; next;) {
      const result = await t.ok("search_files", { pattern: "*.x", output_format, offset: next.next_offset });
      for (const form of [result.text, JSON.stringify(result.data)]) assert.ok(Buffer.byteLength(form) <= 4096);
      seen.push(...paths(result));
      assert.equal(result.data.hidden_count ?? 0, 150 - seen.length);
      next = result.data.continuation;
    }
    assert.deepEqual(seen, Object.keys(t.initial).filter((name) => name.endsWith(".x")).sort());
  }
});

searchScenario("all_roots gives each file once and in order, though roots nest or are missing", {
  files: { ".gitignore": "c\n", ...empty(["a.x", "b/1.x", "b.x", "c/d/2.x", "c/ignored.x", "e.x"]) },
  start: false,
}, async (t) => {
  await t.start({ roots: [t.root, t.at("c/d"), t.at("b"), t.at("gone")] });
  const result = await t.ok("search_files", { pattern: "*.x", all_roots: true });
  assert.deepEqual(paths(result), ["a.x", "b.x", "b/1.x", "c/d/2.x", "e.x"]);
  assert.match(result.data.note, /could not be searched.*gone/);
  await t.refused("search_files", { pattern: "x", all_roots: true, path: "b" }, "VALIDATION");
});

searchScenario("what is skipped is said, but nothing hidden is named or counted", {
  files: { ".gitignore": "hr\n", ...empty(["hr/a.x", "pay.x", "keys/b.x", "node_modules/c.x", ".git/d.x"]) },
  start: false,
}, async (t) => {
  const rules = ["hr", "pay.x"].map((pattern) => ({ pattern, level: "hidden" }));
  t.write({ "rules.json": JSON.stringify({ version: 1, rules }) });
  await t.start({ flags: ["--deny=keys", `--file-security-config=${t.at("rules.json")}`] });
  const { text, data } = await t.ok("search_files", { pattern: "*.x" });
  assert.equal(data.match_count, 0);
  assert.match(text, /Protected folders, not entered: "keys"\.\nSkipped 1 ignored folder /);
  assert.doesNotMatch(text, /hr|pay/);
  assert.deepEqual(await finder(t)("*.x", { no_ignore: true }), ["node_modules/c.x"]);
});

searchScenario("every kind of ignore file counts, and none blocks a folder that is named", {
  files: {
    ".gitignore": "out/**\n",
    ".ignore": "1.x\n!.venv\n",
    ".cursorignore": "2.x\n",
    ".fsultraignore": "3.x\n",
    ...empty(["1.x", "2.x", "3.x", ".venv/4.x", "__pycache__/5.x", "out/deep/6.x"]),
  },
}, async (t) => {
  assert.deepEqual(await finder(t)("*.x"), [".venv/4.x"]);
  assert.deepEqual(await finder(t)("*.x", { path: "out/deep" }), ["out/deep/6.x"]);
});
