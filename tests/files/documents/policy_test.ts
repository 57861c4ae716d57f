import assert from "node:assert/strict";
import { docx, paragraph, xlsx, zip } from "../../../scripts/sample_documents.ts";
import { scenario } from "../../support/scenario.ts";

const LETTER = docx(paragraph("An otter"));
const files = {
  "a.docx": LETTER,
  "a.xlsx": xlsx("<sheetData/>"),
  "a.ipynb": JSON.stringify({ cells: [{ cell_type: "code", source: ["1"] }], nbformat: 4, nbformat_minor: 4 }),
  "a.zip": zip({ "a.txt": "A" }),
};
const CHANGES = [
  ["edit_file", { path: "a.docx", old_text: "otter", new_text: "eagle" }],
  ["edit_file", { path: "a.xlsx", cells: [{ sheet: "Data", cell: "A1", value: "1" }] }],
  ["edit_file", { path: "a.ipynb", cell: 1, new_text: "2" }],
  ["write_file", { path: "b.docx", mode: "document", content: "One" }],
  ["archive", { action: "extract", path: "a.zip", dest_path: "out" }],
  ["archive", { action: "create", paths: ["a.docx"], dest_path: "b.zip" }],
];

for (const [flag, code] of [["--readonly", "READONLY"], ["--confirm=writes", "APPROVAL_REQUIRED"]]) {
  scenario(`${flag} stops changes to documents and archives, and not reads`, { files, flags: [flag] }, async (t) => {
    for (const change of CHANGES) await t.refused(...change, code);
    assert.equal((await t.ok("read_file", { path: "a.docx" })).data.content, "An otter\n");
  });
}

scenario("each change to a document or an archive counts once against the budget", {
  files,
  flags: [`--mutation-budget=${CHANGES.length}`],
}, async (t) => {
  for (const change of CHANGES) await t.ok(...change);
  await t.refused("edit_file", { path: "a.docx", old_text: "eagle", new_text: "owl" }, "BUDGET_EXCEEDED");
  await t.refused("archive", { action: "extract", path: "a.zip", dest_path: "more" }, "BUDGET_EXCEEDED");
});

scenario("a document that a rule hides is not read, searched or edited", {
  files: { "a.docx": LETTER, "customers/a.docx": LETTER },
  start: false,
}, async (t) => {
  t.write({ "../rules.json": JSON.stringify({ version: 1, rules: [{ pattern: "/customers/", level: "hidden" }] }) });
  await t.start({ flags: [`--file-security-config=${t.base}/rules.json`] });
  const { data, text } = await t.ok("search_files", { pattern: "otter", include_content: true });
  assert.deepEqual(data.matches.map(({ path }) => path), ["a.docx"]);
  assert.doesNotMatch(text, /customers/);
  await t.refused("read_file", { path: "customers/a.docx" }, "NOT_FOUND");
  await t.refused("edit_file", { path: "customers/a.docx", old_text: "otter", new_text: "eagle" }, "NOT_FOUND");
});
