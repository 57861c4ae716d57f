import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { searchScenario } from "../search/both_ways.ts";
import { padded } from "../search/padding.ts";
import { scenario } from "../support/scenario.ts";

const analyze = async (t, args) => (await t.ok("analyze_code", args)).data;
const brief = ({ findings }) => findings.map(({ path, line, kind }) => `${path}:${line} ${kind}`);

const TANK = "class Tank:\n    def fill(self):\n        pour(1)\n        pour(2)\n\npour('é')\n";

scenario("hits are shown once under the definitions that enclose them", { files: { "t.py": TANK } }, async (t) => {
  const { text, data } = await t.ok("analyze_code", { query: "POUR", ignore_case: true });
  assert.equal(text, "t.py\n1-class Tank:\n2-    def fill(self):\n3:        pour(1)\n4:        pour(2)\n6:pour('é')");
  assert.deepEqual(data.findings.map(({ symbol }) => symbol), ["Tank.fill", "Tank.fill", ""]);
  assert.deepEqual(data.findings[1].enclosing, ["1-class Tank:", "2-    def fill(self):"]);
});

/** Line 1 defines `fill`, line 2 only mentions it, and line 3 uses it. */
const USES = {
  "a.c": 'int fill(void) { return 0; }\nchar *s = "fill"; /* fill */ int refill;\n#define GO fill() // fill\n',
  "a.cpp": 'int fill() { return 0; }\nauto s = R"(fill)"; // fill\nint n = fill();\n',
  "a.cs": 'class A { int fill() => 1;\nstring s = "fill" + @"fill"; // fill\nstring t = $"fill {fill()}"; }\n',
  "a.go": 'package a; func fill() int { return 1 }\nvar s = "fill" + `fill` // fill\nvar n = fill()\n',
  "a.java": 'class A { int fill() { return 1; }\nString s = "fill"; // fill\nint n = this.fill(); }\n',
  "a.js": 'function fill() {}\n["fill", /fill/, `fill`]; // fill\n`fill ${fill()}`;\n',
  "a.php": '<?php function fill() {}\necho \'fill\', "fill"; # fill\necho "fill {$a->fill()}"; ?>fill',
  "a.py": 'def fill():\n    """fill""" # fill\nf"fill {fill()}"\n',
  "a.rb": "def fill; end\nputs 'fill', %w[fill] # fill\nputs \"fill #{fill}\"\n",
  "a.rs": 'fn fill() {}\nconst S: &str = "fill"; /* fill */ /// fill\nfn b() { println!("{:?}", fill()); }\n',
  "a.sql": "CREATE TABLE fill (id int);\nSELECT 'fill'; -- fill\nSELECT * FROM fill;\n",
  "a.ts": 'interface fill {}\ntype A = "fill"; // fill\nlet b: fill;\n',
  "a.tsx": 'function fill() {}\n<a b="fill">fill</a>;\n<a>{fill()}</a>;\n',
};

scenario("impact counts code and interpolations, but not comments or strings", { files: USES }, async (t) => {
  const expected = Object.keys(USES).flatMap((name) => [`${name}:1 definition`, `${name}:3 use`]);
  assert.deepEqual(brief(await analyze(t, { action: "impact", query: "Tank.fill" })), expected);
  assert.equal((await analyze(t, { action: "impact", query: "FILL" })).status, "empty");
  assert.deepEqual(brief(await analyze(t, { action: "impact", query: "FILL", ignore_case: true })), expected);
});

scenario("every encoding and line ending gives the same places", {
  files: {
    "bom.py": `\ufeff${TANK}`,
    "cr.py": TANK.replaceAll("\n", "\r"),
    "crlf.py": TANK.replaceAll("\n", "\r\n"),
    "latin.py": Buffer.from(TANK, "latin1"),
    "wide.py": Buffer.from(`\ufeff${TANK}`, "utf16le"),
  },
}, async (t) => {
  const { findings } = await analyze(t, { action: "impact", query: "pour" });
  assert.deepEqual(
    findings.map(({ line, col, message }) => `${line}:${col} ${message}`),
    Array(5).fill(["3:9 pour(1)", "4:9 pour(2)", "6:1 pour('é')"]).flat(),
  );
});

scenario("pages are bounded and join up to the whole list", {
  files: Object.fromEntries(Array.from({ length: 30 }, (_, at) => [`f${at + 10}.py`, TANK])),
  flags: ["--max-response-size=2KB"],
}, async (t) => {
  const seen = [];
  for (let offset = 0; offset !== undefined;) {
    const page = await analyze(t, { offset });
    assert.ok(JSON.stringify(page).length <= 2048);
    seen.push(...page.findings.map(({ path, symbol }) => `${path} ${symbol}`));
    assert.equal(page.hidden_count ?? 0, 60 - seen.length);
    offset = page.continuation?.next_offset;
  }
  assert.deepEqual(
    seen,
    Array.from({ length: 30 }, (_, at) => [`f${at + 10}.py Tank`, `f${at + 10}.py Tank.fill`]).flat(),
  );
  assert.match((await analyze(t, { offset: 60 })).note, /past the last of 60/);
});

scenario("a full page stops the reading of a large tree", {
  files: { "a.py": TANK, "b.py": `${TANK}#${"x".repeat(600_000)}\n` },
}, async (t) => {
  const { data, text } = await t.ok("analyze_code", { max_findings: 1 });
  assert.deepEqual([data.hidden_count, data.continuation], [undefined, { next_offset: 1 }]);
  assert.match(text, /at least 1 more/);
});

searchScenario("a page that fills early says nothing of how far the walk ran ahead", {
  files: padded({ "!a.py": TANK, "!b.py": `${TANK}#${"x".repeat(600_000)}\n`, "keys/a.py": "" }),
  flags: ["--deny=keys"],
}, async (t) => {
  const { status, note } = await analyze(t, { query: "pour", max_findings: 1 });
  assert.deepEqual([status, note], ["ok", "Any protected files were not read."]);
  assert.match((await analyze(t, { query: "pour", offset: 5 })).note, /not entered: "keys"/);
});

searchScenario("a wide file that lacks the query does not keep the rest from being counted", {
  files: padded({ "a.py": TANK, "b.py": Buffer.from(`\ufeff#${"x".repeat(600_000)}\n`, "utf16le") }),
}, async (t) => assert.equal((await analyze(t, { query: "pour", max_findings: 1 })).hidden_count, 2));

scenario("a file's name cannot pass for a finding", {
  files: { "a\n9:b.py": "def f(): pass\n" },
  posix: "a line break in a name",
}, async (t) => assert.equal((await t.ok("analyze_code", {})).text, '"a\\n9:b.py"\n1:function f'));

scenario("files that are broken, too large or protected are named in a partial answer", {
  files: { "bad.py": "def ok(): pass\ndef (((\n", "big.py": "#".repeat(5 << 20), "shut.py": TANK, "t.py": TANK },
  flags: ["--deny=shut.py"],
}, async (t) => {
  const data = await analyze(t, {});
  assert.equal(data.status, "partial");
  assert.deepEqual(data.findings.map(({ path }) => path), ["bad.py", "t.py", "t.py"]);
  assert.match(data.note, /bad\.py, big\.py.*Protected, not read: shut\.py/);
});

scenario("bad requests are refused", {
  files: { "a.txt": "x", "b.bin": Buffer.from([0, 1, 2, 0]), "slow.py": `${"a".repeat(60)}!\n` },
}, async (t) => {
  const invalid = [{ action: "ast" }, { action: "impact" }, { action: "impact", query: "a b" }, { query: "(" }];
  for (const args of [...invalid, { action: "lint", query: "x" }, { path: "a.txt" }]) {
    await t.refused("analyze_code", args, "VALIDATION");
  }
  await t.refused("analyze_code", { path: "gone.py" }, "NOT_FOUND");
  await t.refused("analyze_code", { path: "b.bin", action: "lint" }, "ENCODING");
  await t.refused("analyze_code", { query: "(a+)+$" }, "TIMEOUT");
});

scenario("impact is partial for protected code, but not for a protected file that is no code", {
  files: { ".env": "A=1\n", "t.py": TANK },
  flags: ["--deny=shut.py"],
}, async (t) => {
  const args = { action: "impact", query: "pour" };
  assert.equal((await analyze(t, args)).status, "ok");
  t.write({ "shut.py": "" });
  const { status, note } = await analyze(t, args);
  assert.deepEqual([status, note], ["partial", "Protected, not read: shut.py."]);
});

scenario("a long call reports progress, and the server goes on after it is cancelled", {
  files: Object.fromEntries(Array.from({ length: 200 }, (_, at) => [`f${at}.py`, TANK.repeat(1000)])),
}, async (t) => {
  const stop = new AbortController();
  const options = { signal: stop.signal, onprogress: ({ message }) => stop.abort(message) };
  await assert.rejects(t.call("analyze_code", { action: "lint" }, options), /Analyzing f\d+\.py/);
  assert.equal((await analyze(t, { action: "lint", path: "f0.py" })).status, "empty");
});
