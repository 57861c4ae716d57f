import assert from "node:assert/strict";
import os from "node:os";
import { LIMITS } from "../../src/base/limits.ts";
import { parserCode } from "../../src/broker/assets/grammars/parser_code.ts";
import { definitionsOf, findSymbol } from "../../src/code/definitions/definitions.ts";
import { Job } from "../../src/threads/job.ts";
import { TimeBudget } from "../../src/threads/time_budget.ts";
import { SAMPLES } from "./definitions_samples.ts";

const scope = { machine: { os: Deno.build.os, home: os.homedir() } };
const broker = { parserCode: (name) => parserCode(name, scope) };
const rows = ({ definitions }) => definitions.map((it) => `${it.startLine}-${it.endLine} ${it.kind} ${it.qualified}`);

for (const [name, [source, expected]] of Object.entries(SAMPLES)) {
  for (const [label, ending] of [["LF", "\n"], ["CRLF", "\r\n"], ["CR", "\r"]]) {
    Deno.test(`each definition of ${name} is found once, at its lines, with ${label}`, async () => {
      const found = await definitionsOf({ broker, job: new Job() }, name, source.replaceAll("\n", ending));
      assert.deepEqual(rows(found), expected.split(/,\s+/));
      assert.equal(found.partial, false);
      for (const it of found.definitions) {
        assert.ok(source.split("\n")[it.line - 1].slice(it.col - 1).replace('"', "").startsWith(it.name), it.name);
      }
    });
  }
}

Deno.test("a file that does not parse gives the definitions around the fault", async () => {
  const found = await definitionsOf(
    { broker, job: new Job() },
    "a.py",
    "def a():\n    pass\n\nx = = )\n\ndef c():\n    pass\n",
  );
  assert.equal(found.partial, true);
  assert.deepEqual(rows(found).filter((row) => row.includes("function")), ["1-2 function a", "6-7 function c"]);
});

Deno.test("a macro beside a C name is not taken for the name", async () => {
  const source = "typedef u32 __bitwise fs32;\ntypedef struct { int a; } PACKED run;\nint __init start(void) {}\n";
  assert.deepEqual(rows(await definitionsOf({ broker, job: new Job() }, "a.c", source)), [
    "1-1 type fs32",
    "2-2 type run",
    "3-3 function start",
  ]);
});

Deno.test("parsing is bounded in size and time, and the next parse starts afresh", async () => {
  await assert.rejects(definitionsOf({ broker, job: new Job() }, "a.js", " ".repeat(LIMITS.parsedSource.value + 1)), {
    code: "TOO_LARGE",
  });
  const job = new Job(undefined, undefined, new TimeBudget(0, () => 0));
  await assert.rejects(definitionsOf({ broker, job }, "a.js", "f(1);\n".repeat(9999)), { code: "TIMEOUT" });
  assert.deepEqual(rows(await definitionsOf({ broker, job: new Job() }, "a.js", "class A {}")), ["1-1 class A"]);
});

Deno.test("a name that is not code has no definitions", async () => {
  assert.equal(await definitionsOf({ broker, job: new Job() }, "a.py/notes", "def a(): pass"), undefined);
});

Deno.test("a type's name means the type, not its constructor or impl block", async () => {
  for (
    const [name, symbol, kind] of [["a.rs", "Shop", "struct"], ["a.cs", "Shop", "class"], [
      "a.cs",
      "Shop.Shop",
      "constructor",
    ], ["a.h", "Shop::total", "method"]]
  ) {
    assert.equal(
      findSymbol((await definitionsOf({ broker, job: new Job() }, name, SAMPLES[name][0])).definitions, symbol).kind,
      kind,
    );
  }
});

Deno.test("the broker gives out only the modules that it knows", async () => {
  for (const name of ["../deno.json", "constructor"]) await assert.rejects(parserCode(name, scope), /no grammar/);
});
