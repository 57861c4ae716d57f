import assert from "node:assert/strict";
import { scenario } from "../../support/scenario.ts";
import { partsOf, relationships, zipOf } from "./parts.ts";

const number = (r) => `<c r="${r}" s="3"><v>1</v></c>`;
const formula = (r, text, more = "") => `<c r="${r}"><f${more}>${text}</f><v>1</v></c>`;
const sheet = (rows, rest = "") =>
  `<worksheet><sheetData>${
    Object.entries(rows).map(([r, cells]) => `<row r="${r}">${cells.join("")}</row>`).join("")
  }</sheetData>${rest}</worksheet>`;
const PARTS = {
  "[Content_Types].xml": '<Types><Override PartName="/xl/chain.xml" ContentType="x.calcChain+xml"/></Types>',
  "_rels/.rels": relationships("officeDocument:xl/book.xml"),
  "xl/_rels/book.xml.rels": relationships("worksheet:one.xml", "worksheet:two.xml", "calcChain:chain.xml"),
  "xl/book.xml": '<workbook><sheets><sheet name="Jo\'s data" r:id="r0"/><sheet name="Sums" r:id="r1"/></sheets>' +
    "<definedNames><definedName name=\"rate\">'Jo''s data'!$A$2</definedName></definedNames></workbook>",
  "xl/one.xml": sheet({
    1: [number("A1"), formula("C1", "A1*$A$9", ' t="shared" ref="C1:C2" si="0"')],
    2: [number("A2"), formula("C2", "", ' t="shared" si="0"')],
    5: [formula("A5", "TRANSPOSE(A1:A2)", ' t="array" ref="A5:B5"'), number("B5")],
  }, '<mergeCells><mergeCell ref="E1:F1"/></mergeCells>'),
  "xl/two.xml": sheet({
    1: [formula("A1", "B1+1"), formula("B1", "SUM('Jo''s data'!C2:C3)"), formula("C1", "rate*2")],
    2: [formula("A2", "'Jo''s data'!A1&amp;\"A2\"")],
  }),
  "xl/chain.xml": "<calcChain/>",
  "xl/charts/chart1.xml": "<chart/>",
};

scenario("a cell edit clears just the stale values", { files: { "a.xlsx": zipOf(PARTS) } }, async (t) => {
  const call = (...cells) => ({ path: "a.xlsx", cells: cells.map((cell) => ({ sheet: "Jo's data", ...cell })) });
  async function edited(...cells) {
    const { text } = await t.ok("edit_file", call(...cells));
    const parts = partsOf(t, "a.xlsx");
    await t.ok("backup", { action: "undo_last" });
    t.unchanged();
    return { text, parts, one: parts["xl/one.xml"] };
  }
  const withValues = (xml) => [...xml.matchAll(/<c r="(\w+)"[^>]*>(?:<f[^>]*>[^<]*<\/f>)?<v>/g)].map(([, r]) => r);

  const { text, parts, one } = await edited({ cell: "a2", value: 2.5 });
  assert.match(one, /<c r="A2" s="3"><v>2.5<\/v><\/c>/);
  assert.deepEqual([withValues(one), withValues(parts["xl/two.xml"])], [["A1", "C1", "A2"], ["A2"]]);
  assert.match(text, /stale saved value of 5 formulas/);
  assert.match(parts["xl/book.xml"], /<\/definedNames><calcPr fullCalcOnLoad="1"\/>/);

  const added = await edited({ cell: "B7", value: "=1+1" }, { cell: "B3", value: "007" }, { cell: "B1", value: "4" });
  assert.deepEqual(added.one.match(/(?<=<c r=")\w+/g), ["A1", "B1", "C1", "A2", "C2", "B3", "A5", "B5", "B7"]);
  assert.match(added.one, />007<\/t>.*>=1\+1<\/t>/);
  assert.deepEqual({ ...added.parts, "xl/one.xml": PARTS["xl/one.xml"] }, PARTS);

  const replaced = await edited({ cell: "C1", formula: '=CONCAT("a;",A1)' });
  assert.match(replaced.one, /<f>_xlfn.CONCAT\(&quot;a;&quot;,A1\)<\/f>.*<c r="C2"><f>A2\*\$A\$9<\/f><v>/);
  assert.doesNotMatch(JSON.stringify(replaced.parts), /chain/i);

  for (const cell of ["B5", "F1", "A0", "A1:B2"]) {
    await t.refused("edit_file", call({ cell, value: "1" }), "VALIDATION");
  }
  await t.refused("edit_file", call({ cell: "A1", formula: "SUM(A2" }), "VALIDATION");
  await t.refused("edit_file", call({ cell: "A1" }), "VALIDATION");
  await t.refused("edit_file", call({ sheet: "Other", cell: "A1", value: "1" }), "NOT_FOUND");
  await t.refused("edit_file", { path: "a.xlsx", old_text: "1", new_text: "2" }, "VALIDATION");
});

const code = (...source) => ({ cell_type: "code", execution_count: null, metadata: {}, outputs: [], source });
const notebook = (...cells) =>
  JSON.stringify({ cells, nbformat: 4, nbformat_minor: 4 }, null, 1).replace("é", "\\u00e9").replaceAll("\n", "\r\n");

scenario("a notebook is edited by cell, in its own layout", {}, async (t) => {
  const [first, second] = [code("# café\n", "x = 1"), code()];
  const heading = { cell_type: "markdown", metadata: {}, source: ["# A"] };
  for (
    const [args, ...cells] of [
      [{ cell: 1, old_text: "1", new_text: '"a"\ny = 2' }, code("# café\n", 'x = "a"\n', "y = 2"), second],
      [{ cell: 2, new_text: "a\nb" }, first, code("a\n", "b")],
      [{ cell: 2, position: "after", new_text: "z" }, first, second, code("z")],
      [{ cell: 1, position: "before", cell_type: "markdown", new_text: "# A" }, heading, first, second],
    ]
  ) {
    t.write({ "a.ipynb": notebook(first, second) });
    await t.ok("edit_file", { path: "a.ipynb", ...args });
    t.holds("a.ipynb", notebook(...cells));
  }
  await t.refused("edit_file", { path: "a.ipynb", cell: 4, new_text: "z" }, "NOT_FOUND");
  await t.refused("edit_file", { path: "a.ipynb", cell: 1, old_text: "x = 1", new_text: "z" }, "NO_MATCH");
});
