import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { scenario } from "../support/scenario.ts";

const spans = async (t, args) =>
  (await t.ok("search_files", args)).data.matches.map(({ path, line, end_line }) => `${path}:${line}-${end_line}`);

scenario("a search may span lines, by regex or by structure", {
  files: {
    "a.ts": 'send(1, {\r\n  to: "😀",\r\n});\r\n// send(2, 3)\r\nsend(4, 5);\r\n',
    "b.go": "package b\n\nfunc f() {\n\tdefer mail.send(1)\n}\n",
    "c.c": "void f() {\n  send(1, 2);\n}\n",
    "d.vue": '<p>send(1, 2)</p>\n<script lang="ts">\nsend(1 as number, 2);\n</script>\n',
    "f.php": "<?php\nsend($a, 2);\n",
    "e.txt": "send(1, 2)\n",
  },
}, async (t) => {
  assert.deepEqual(await spans(t, { pattern: "send\\(1, \\{[^)]*\\);$", multiline: true }), ["a.ts:1-3"]);
  assert.deepEqual(await spans(t, { pattern: "^\\}\\);\\n//", include_content: true }), ["a.ts:3-4"]);
  assert.deepEqual(await spans(t, { pattern: "{\r\n  to", literal: true, include_content: true }), ["a.ts:1-2"]);
  assert.match((await t.ok("search_files", { pattern: "\\{\\s+to", include_content: true })).text, /multiline: true/);

  const structural = { pattern: "send($A, $B)", structural: true };
  assert.deepEqual(await spans(t, structural), ["a.ts:1-3", "a.ts:5-5", "c.c:2-2", "d.vue:3-3", "f.php:2-2"]);
  assert.match((await t.ok("search_files", structural)).data.note, /1 file with no grammar: e.txt/);
  assert.deepEqual(await spans(t, { ...structural, language: "c" }), ["c.c:2-2"]);
  assert.deepEqual(await spans(t, { pattern: "mail.send($A)", structural: true }), ["b.go:4-4"]);
  assert.deepEqual(await spans(t, { pattern: "defer mail.$F($A)", structural: true }), ["b.go:4-4"]);
  await t.refused("search_files", { ...structural, language: "cobol" }, "VALIDATION");
  await t.refused("search_files", { pattern: "send(); send()", structural: true, language: "ts" }, "VALIDATION");
});

scenario("a rewrite takes the indent of its place, and keeps all else", {}, async (t) => {
  const rewritten = async (name, before, find, replace) => {
    t.write({ [name]: before });
    return await t.ok("project_replace", { path: name, find, replace, structural: true });
  };
  await rewritten("a.ts", "{\r\n\tlog({\r\n\t\ta: `x\r\ny`,\r\n\t});\r\n}\r\n", "log($A)", "write(\n  $A,\n)");
  t.holds("a.ts", "{\r\n\twrite(\r\n\t\t{\r\n\t\t\ta: `x\r\ny`,\r\n\t\t},\r\n\t);\r\n}\r\n");
  await rewritten("b.js", "if (a) { b(); } else { c(); }\nvar x = 1;\n", "if ($A) { $$$B }", "if (ok($A)) { $$$B }");
  await t.ok("project_replace", { path: "b.js", find: "var $A = $B", replace: "let $A = $B", structural: true });
  t.holds("b.js", "if (ok(a)) { b(); } else { c(); }\nlet x = 1;\n");
  const utf16 = (text) => Buffer.from(`\ufeff${text}`, "utf16le");
  const { data } = await rewritten("c.py", utf16('n = len(len("é"))\n'), "len($A)", "size($A)");
  t.holds("c.py", utf16('n = size(len("é"))\n'));
  assert.match(data.note, /inside another match were left: 1/);
  await t.refused("project_replace", { path: ".", find: "len($A)", replace: "$B", structural: true }, "VALIDATION");
});

const USES = {
  "a.ts": (n, key = n) =>
    `// get\nconst o = { get: ${n}("get"), x: \`get \${${n}}\` };\nf({ ${key} });\nclass A { get() {} }\nmap.get(1);\n`,
  "b.py": (n) =>
    `def ${n}():\n    """get"""\n    return f"get {${n}}", {${n}: 1}, o.get\n\nclass A:\n    def get(self): pass\n`,
  "c.go": (n) => `package c\n\nfunc ${n}() { o.get(T{get: ${n}}) }\nfunc (t T) get() {}\n`,
};

scenario("a rename can leave comments, strings and members", {
  files: {
    ...Object.fromEntries(Object.entries(USES).map(([name, text]) => [name, text("get")])),
    "d.razor": "@get\n",
  },
}, async (t) => {
  const rename = { path: ".", find: "get", replace: "take", whole_word: true };
  const preview = await t.ok("project_replace", { ...rename, dry_run: true });
  assert.deepEqual(preview.data.kinds, { code: 8, comments: 1, strings: 4, members: 8, unparsed: 1 });
  const { data } = await t.ok("project_replace", { ...rename, within: ["code"], skip_members: true });
  for (const [name, text] of Object.entries(USES)) t.holds(name, text("take", "get: take"));
  t.holds("d.razor", "@get\n");
  assert.equal(data.status, "partial");
  assert.match(data.note, /d.razor/);
  await t.ok("backup", { action: "undo_last" });
  t.unchanged();
});
