import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import * as fc from "fast-check";
import { applyEdits, composeEdits } from "../../src/text/edit/compose.ts";
import { TextDocument } from "../../src/text/edit/document.ts";
import { findEdits } from "../../src/text/edit/edit_request.ts";
import { bomOf, codecFor } from "../../src/text/encoding/encodings.ts";
import { Job } from "../../src/threads/job.ts";

const RUNS = { seed: 3, numRuns: 300 };
const BROKEN_BYTES = { "utf-8": "ff", "utf-16be": "dc00", "windows-1252": "81", "shift_jis": "fa5c" };

/** Each request is about the line `<old>`, which is line `n`, and comes with the lines that it leaves there. */
const requests = (n) => [
  [{ kind: "replace", oldText: "old", newText: "1\n2" }, ["<1", "2>"]],
  [{ kind: "multi", edits: [{ oldText: "ld", newText: "x" }, { oldText: "ox", newText: "1\n2" }] }, ["<1", "2>"]],
  [{ kind: "regex", rules: [{ pattern: "^<(o)ld>$", replacement: "$1\n$1" }] }, ["o", "o"]],
  [{ kind: "range", startLine: n, endLine: n, newText: "1\n2" }, ["1", "2"]],
  [{ kind: "range", startLine: n, endLine: n, newText: "" }, []],
  [{ kind: "insert", oldText: "old", newText: "1", position: "after" }, ["<old>", "1"]],
  [{ kind: "insert", oldText: "old", newText: "1", position: "before" }, ["1", "<old>"]],
];

Deno.test("no kind of edit changes a byte outside its line, in any encoding and line ends", async () => {
  const styles = fc.constantFrom(["\n"], ["\r\n"], ["\r"], ["\n", "\r\n"]);
  const file = styles.chain((endings) => {
    const ending = fc.constantFrom(...endings);
    const word = fc.array(fc.constantFrom("a", " ", "\t", "§", null), { maxLength: 4 });
    const lines = fc.array(fc.tuple(word, ending), { maxLength: 5 });
    return fc.tuple(lines, ending, lines, word);
  });
  const labels = fc.constantFrom(...Object.keys(BROKEN_BYTES));
  const property = fc.asyncProperty(labels, fc.boolean(), file, async (label, marked, [above, ending, below, last]) => {
    const codec = await codecFor(label);
    const bom = marked ? bomOf(label) : new Uint8Array();
    const bytesOf = (piece) => piece === null ? Buffer.from(BROKEN_BYTES[label], "hex") : codec.encode(piece);
    const around = (lines) =>
      Buffer.concat([bom, ...[above, lines.map((line) => line + ending), below, last].flat(3).map(bytesOf)]);
    const document = await TextDocument.from(around(["<old>"]), { label, bomLength: bom.length, guessed: false });
    for (const [request, lines] of requests(above.length + 1)) {
      assert.deepEqual(
        Buffer.from(document.splice((await findEdits(document, request, new Job())).edits)),
        around(lines),
        request.kind,
      );
    }
  });
  await fc.assert(property, RUNS);
});

Deno.test("two lists of edits, composed, do what they do in turn", () => {
  const text = fc.string({ unit: fc.constantFrom("a", "b", "c"), maxLength: 9 });
  const cuts = fc.array(fc.tuple(fc.nat(), fc.nat(), text), { maxLength: 4 });
  const editsOf = (target, list) => {
    const places = list.flatMap(([a, b]) => [a, b]).map((n) => n % (target.length + 1)).sort((a, b) => a - b);
    return list.map(([, , text], at) => ({ start: places[2 * at], end: places[2 * at + 1], text }));
  };
  const property = fc.property(text, cuts, cuts, (original, early, late) => {
    const first = editsOf(original, early);
    const middle = applyEdits(original, first);
    const second = editsOf(middle, late);
    assert.equal(applyEdits(original, composeEdits(first, middle, second)), applyEdits(middle, second));
  });
  fc.assert(property, { ...RUNS, numRuns: 3000 });
});
