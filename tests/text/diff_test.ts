import assert from "node:assert/strict";
import { applyPatch } from "diff";
import { diffTexts, joinLines } from "../../src/text/diff/diff.ts";
import { numberedLines } from "../support/tree.ts";

function checked(before, after, context = 3) {
  const diff = diffTexts(before, after, context);
  const lines = [...diff.lines()];
  const marked = (mark) => lines.filter((line) => line[0] === mark).length;
  assert.deepEqual([diff.lineCount, diff.added, diff.removed], [lines.length, marked("+"), marked("-")]);
  assert.ok(applyPatch(before, `--- a\n+++ b\n${joinLines(lines)}\n`) === after, lines.slice(0, 20).join("\n"));
  return diff;
}

Deno.test("every diff of two short texts applies, and knows its length", () => {
  const texts = [""];
  for (const text of texts) if (text.length < 4) texts.push(...["a", "b", "\n"].map((next) => text + next));
  for (const before of texts) {
    for (const after of texts) if (before !== after) checked(before, after, 1);
  }
});

Deno.test("scattered edits of a long text are found exactly", () => {
  const after = numberedLines(160_000, (n) => n % 50_000 === 1 ? `line ${n}\nnew` : `line ${n}`);
  const { added, removed, isCoarse } = checked(numberedLines(160_000, (n) => `line ${n}`), after);
  assert.deepEqual([added, removed, isCoarse], [4, 0, false]);
});

Deno.test("long texts with no line in common give a coarse diff that keeps its context", () => {
  const [before, after] = ["1\n", "2\n"].map((line) => `top\n${line.repeat(110_000)}end\n`);
  const { added, removed, isCoarse, lineCount } = diffTexts(before, after);
  assert.deepEqual([added, removed, isCoarse, lineCount], [110_000, 110_000, true, 220_003]);
});
