import assert from "node:assert/strict";
import { scenario } from "../support/scenario.ts";
import { numberedLines } from "../support/tree.ts";

const files = { f: numberedLines(300, (n) => `row ${n}; aaaaaa`) };
const everyRow = Array.from({ length: 300 }, (_, n) => ({ old_text: `row ${300 - n};`, new_text: `ROW ${300 - n};` }));

scenario("hundreds of edits mix with repeated and chained ones", { files }, async (t) => {
  const more = [{ old_text: "aaaa", new_text: "b", replace_all: true }, { old_text: "ROW 7;", new_text: "seven" }];
  await t.ok("multi_edit", { path: "f", edits: [...everyRow, ...more] });
  t.holds("f", numberedLines(300, (n) => `${n === 7 ? "seven" : `ROW ${n};`} baa`));
});

scenario("among hundreds of edits, each failure is found", { files }, async (t) => {
  const wrong = ["row 30", "w 17; ", "absent"].map((old_text) => ({ old_text, new_text: "" }));
  const { error } = await t.call("multi_edit", { path: "f", edits: [...everyRow, ...wrong] });
  assert.match(error.message, /^3 of 303 edits failed.*edits\[300\]/);
  assert.equal(error.code, "AMBIGUOUS");
  t.unchanged();
});
