import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { scenario } from "../support/scenario.ts";

const SCRIPT = "// why\nfunction named(first) {\n  return\n  first\n}\nlet n = 1\nn\n++n\n" +
  "return [named.name, named(1), n, `a  /* b */\n c`, /[/] +/.source]\n";

scenario("a script behaves the same under every option", { files: { "a.js": SCRIPT } }, async (t) => {
  const minify = async (options) => {
    await t.ok("minify_js", { path: "a.js", output_path: "out/a.js", ...options });
    assert.deepEqual(new Function(t.read("out/a.js"))(), new Function(SCRIPT)());
    return t.read("out/a.js");
  };
  assert.doesNotMatch(await minify({}), /why|\n/);
  assert.match(await minify({ remove_comments: false }), /why/);
  assert.match(await minify({ collapse_whitespace: false }), /let n = 1;\n/);
  assert.match(await minify({ single_line: false }), /let n=1\n/);
  t.holds("a.js", SCRIPT);
});

const MODULE = '#!/usr/bin/env node\n/*! MIT */\nimport a from "a"; // why\nexport const b = await a("\\u20ac");\n';

scenario(
  "a module keeps its shebang, licence and escapes, and can be undone",
  { files: { "a.js": MODULE } },
  async (t) => {
    await t.ok("minify_js", { path: "a.js" });
    t.holds("a.js", '#!/usr/bin/env node\n/*! MIT */\nimport a from"a";export const b=await a("\\u20ac");');
    await t.ok("backup", { action: "undo_last" });
    t.unchanged();
  },
);

scenario("the encoding and the BOM stay", {
  files: { "wide.js": Buffer.from('\ufeffa = "é"', "utf16le"), "old.js": Buffer.from('a = "é" + "\\u4e2d"', "latin1") },
  flags: ["--fallback-encoding=windows-1252"],
}, async (t) => {
  await t.ok("minify_js", { path: "wide.js", output_path: "out.js" });
  t.holds("out.js", Buffer.from('\ufeffa="é";', "utf16le"));
  await t.ok("minify_js", { path: "old.js" });
  t.holds("old.js", 'a="\\xe9"+"\\u4e2d";');
});

scenario("a syntax error names its line", { files: { "a.js": "await go();\n\nlet = = 1;\n" } }, async (t) => {
  assert.match((await t.refused("minify_js", { path: "a.js" }, "VALIDATION")).message, /a\.js .* line 3/);
});

scenario("the shorthand {__proto__} never becomes a prototype", {}, async (t) => {
  const script = (property) => `const __proto__ = [];\nreturn Object.keys({ ${property} });\n`;
  for (const collapse_whitespace of [true, false]) {
    t.write({ "a.js": script("__proto__") });
    assert.match((await t.refused("minify_js", { path: "a.js", collapse_whitespace }, "VALIDATION")).hint, /__proto__/);
  }
  for (const property of ['["__proto__"]: __proto__', '"__proto__": __proto__', "__proto__: __proto__.x"]) {
    t.write({ "a.js": script(property) });
    await t.ok("minify_js", { path: "a.js" });
    assert.deepEqual(new Function(t.read("a.js"))(), new Function(script(property))());
  }
});
