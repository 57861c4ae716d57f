import assert from "node:assert/strict";
import { scenario } from "../support/scenario.ts";

for (
  const [find, text, expected] of [
    ["get|getPath", "getPath get getter", "X X getter"],
    ["a a", "ba a a", "ba X"],
    ['caf|café|\\"', "café cafés", "X cafés"],
    ['क|\\"', "क। कम", "X। कम"],
    ['x|\\"', "𠮷x x", "𠮷x X"],
  ]
) {
  scenario(`with whole_word, ${find} is replaced wherever it is found`, { files: { a: text, b: text } }, async (t) => {
    const { data } = await t.ok("search_files", { path: "a", pattern: find, whole_word: true });
    assert.equal(data.match_count, 1);
    await t.ok("project_replace", { path: "a", find, replace: "X", literal: false, whole_word: true });
    await t.ok("edit_file", {
      path: "b",
      mode: "regex",
      pattern: find,
      replacement: "X",
      whole_word: true,
      replace_all: true,
    });
    assert.deepEqual([Deno.readTextFileSync(t.at("a")), Deno.readTextFileSync(t.at("b"))], [expected, expected]);
  });
}

scenario("a regex that can match nothing steps over whole characters", { files: { a: "😀é" } }, async (t) => {
  await t.ok("project_replace", { path: "a", find: "x*", replace: "-", literal: false });
  assert.equal(Deno.readTextFileSync(t.at("a")), "-😀-é-");
});
