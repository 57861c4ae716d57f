import assert from "node:assert/strict";
import { scenario } from "../support/scenario.ts";

const lint = async (t) => (await t.ok("analyze_code", { action: "lint" })).data;

/** Each file has one fault, of this kind, on line 2. */
function finds(name, kind, files) {
  scenario(name, { files }, async (t) => {
    assert.deepEqual(
      (await lint(t)).findings.map(({ path, line, kind }) => `${path}:${line} ${kind}`),
      Object.keys(files).sort().map((path) => `${path}:2 ${kind}`),
    );
  });
}

finds("a syntax error is found in every language and data format", "syntax_error", {
  "a.c": "#include <stdio.h>\nint a = ;\n",
  "macros.c": "#define A 1\nint f(void) {\n  return A;\n",
  "a.cpp": "int a;\nint b = (1;\n",
  "a.cs": "class A {\nint a = ;\n}\n",
  "a.go": "package a\nvar a = (1 +)\n",
  "a.java": "class A {\nint a = ;\n}\n",
  "a.js": "let a;\nlet b = (1;\n",
  "a.php": "<?php\n$a = ;\n",
  "a.py": "a = 1\ndef f(:\n    pass\n",
  "indent.py": "a = 1\n  b = 2\n",
  "a.rb": "a = 1\nb = [1, 2))]\n",
  "a.rs": "fn a() {\nlet b = ;\n}\n",
  "a.ts": "let a;\nlet b: = 1;\n",
  "a.tsx": "let a;\nlet b = <a b=></a>;\n",
  "a.json": '{\n"a": }\n',
  "a.toml": "a = 1\nb = = 2\n",
  "a.xml": "<a>\n<b></a>\n",
  "a.yaml": "a: 1\nb: c: d\n",
});

finds("a repeated key is found in data and in literals", "duplicate_key", {
  "a.go": 'package a; var m = map[string]int{"a": 1,\n"a": 2}\n',
  "a.js": "x = { a: 1,\n'a': 2 };\n",
  "a.json": '{"a": {"a": 1},\n"\\u0061": 2}',
  "a.php": "<?php $x = ['a' => 1,\n\"a\" => 2];\n",
  "a.py": "x = {'a': 1,\n\"a\": 2}\n",
  "a.rb": "x = { a: 1,\n:a => 2 }\n",
  "a.toml": "a = 1\na = 2\n",
  "a.yml": "a: 1\na: 2\n",
  "tsconfig.json": '{"a": 1, // why\n"a": 2,}',
});

finds("a conflict is one finding, in any text file", "conflict_marker", {
  "a.py": "a = 1\n<<<<<<< HEAD\nb = 1\n=======\nb = 2\n>>>>>>> topic\n",
  "b.txt": "a\r\n>>>>>>> topic\r\n",
});

finds("mixed line ends are placed at the odd line", "mixed_line_ends", {
  "a.txt": "a\r\nb\nc\r\n",
  "b.js": "a\nb\r\nc\n",
});

scenario("look-alikes are not faults", {
  files: {
    "a.rst": "Heading\n=======\n\nAnother\n>>>>>>>\n",
    "a.py": "x = {1: 1, '1': 2, f(): 3, f(): 4, 'n': {1: 1}}\r\n",
    "a.js": "x = { get a() {}, set a(v) {}, [b]: 1, b: 2 };\n",
    "a.json": '[{"a": 1, "//": 1, "//": 2}, {"a": 1}]',
    "gaps.d.ts":
      "interface A<in out T> {}\nexport default function (): (1 | import('b').B)[];\nexport type * from 'c';\n",
    "gaps.js": "export { a as null };\nraw`C:\\users`;\n",
    "kernel.config": "CONFIG_A=y\n",
  },
}, async (t) => assert.equal((await lint(t)).status, "empty"));

scenario("macros and templates make the answer partial, not wrong", {
  files: {
    "a.c": "#if A\nint __init f(int a) {\n#else\nint __init f(void) {\n#endif\n  each(a, b) { g('}', 1); }\n}\n",
    "b.c": "#if A\n#else\nint __init f() {\n#endif\n#if !A\n}\n#endif\n",
    "chart.yaml": "a: 1\n{{- if .b }}\nb: 2\n{{- end }}\n",
  },
}, async (t) => {
  const { status, findings, note } = await lint(t);
  assert.deepEqual([status, findings], ["partial", []]);
  assert.match(note, /a\.c, b\.c, chart\.yaml/);
});
