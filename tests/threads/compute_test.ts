import assert from "node:assert/strict";
import { scenario } from "../support/scenario.ts";

/** For `SLOW`, slow, yet well within the budget. */
const LINE = `${"a".repeat(20)}!`;
const SLOW = "(a+)+$|!";
const ENDLESS = `${"a".repeat(60)}!\n`;

scenario("a slow regex gives its result from a Worker", { files: { [LINE]: `${LINE}\n` } }, async (t) => {
  const { text } = await t.ok("search_files", { pattern: SLOW, include_content: true });
  assert.match(text, /1:a+!/);
  await t.ok("edit_file", { path: LINE, mode: "regex", pattern: SLOW, replacement: "é" });
  await t.ok("batch_operations", { rename: { path: ".", mode: "regex_rename", pattern: SLOW, replace: "x" } });
  t.holds(LINE.replace("!", "x"), `${LINE.replace("!", "é")}\n`);
});

scenario("a refusal keeps its details when it comes from a Worker", { files: { f: `${LINE}\n!` } }, async (t) => {
  const error = await t.refused("edit_file", { path: "f", regex: true, old_text: SLOW, new_text: "" }, "AMBIGUOUS");
  assert.deepEqual(error.lines, [1, 2]);
});

const LARGE = {
  "a.py": `${"x = 1\n".repeat(22_000)}def last(): pass\n`,
  "a.yaml": `${"- [a, b]\n".repeat(3000)}- {a: 1, a: 2}\n`,
};

scenario("large files are parsed in a Worker, which gets its grammar from the core", { files: LARGE }, async (t) => {
  assert.match((await t.ok("read_file", { path: "a.py", symbol: "last" })).text, /def last/);
  const { findings } = (await t.ok("analyze_code", { action: "lint" })).data;
  assert.deepEqual(findings.map(({ path, line }) => `${path}:${line}`), ["a.yaml:3001"]);
});

scenario("other calls go on during a runaway, and cancelling it changes nothing", {
  files: { endless: ENDLESS, slow: `${LINE}\n` },
}, async (t) => {
  const caller = new AbortController();
  const edit = { path: "endless", mode: "regex", pattern: SLOW, replacement: "" };
  let ended = false;
  const runaway = t.call("edit_file", edit, { signal: caller.signal }).finally(() => ended = true);
  await t.ok("search_files", { path: "slow", pattern: SLOW, include_content: true });
  await t.ok("read_file", { path: "slow" });
  assert.equal(ended, false);
  caller.abort();
  await assert.rejects(runaway);
  // Changes take turns, so this would wait out the runaway's budget if that were still running.
  await t.ok("write_file", { path: "next", content: "" }, { timeout: 5000 });
  t.holds("endless", ENDLESS);
});
