// What models send by mistake, or in a form of their own, and what the results cost.
import assert from "node:assert/strict";
import fs from "node:fs";
import { TOOLS } from "../../src/tools/catalog.ts";
import { EXAMPLE_PROJECT } from "../support/example_project.ts";
import { ON_WINDOWS, scenario } from "../support/scenario.ts";
import { numberedLines } from "../support/tree.ts";

const rows = (count) => numberedLines(count, (n) => `row ${n}`);
const envelope = (body) => `*** Begin Patch\n${body}\n*** End Patch\n`;

scenario("what a read added or left out is not written back in silence", {
  files: { "wide.md": `a\n${"word ".repeat(600)}\n`, "f.txt": rows(30), "g.txt": rows(30), "h.txt": rows(30) },
}, async (t) => {
  const { content } = (await t.ok("read_file", { path: "wide.md" })).data;
  const numbered = (await t.ok("read_file", { path: "f.txt", line_numbers: true })).data.content;
  const withFooter = (await t.ok("read_file", { path: "f.txt" })).text;
  for (const text of [content, numbered, withFooter]) {
    await t.refused("write_file", { path: "f.txt", content: text }, "REWRITE_BLOCKED");
  }
  await t.refused("edit_file", { path: "f.txt", old_text: "row 30", new_text: "    30→x" }, "REWRITE_BLOCKED");
  const patched = await t.ok("apply_patch", { patch: envelope("*** Update File: f.txt\n@@\n-row 30\n+    30→x") });
  assert.match(patched.data.risk_warning, /line numbers/);
  await t.ok("edit_file", { path: "f.txt", old_text: "row 29", new_text: "    29→the file has such lines now" });
  await t.ok("write_file", { path: "quoted.md", content, allow_rewrite: true });

  const page = (await t.ok("read_file", { path: "g.txt", end_line: 20 })).data.content;
  await t.ok("edit_file", { path: "g.txt", old_text: "row 1\n", new_text: "" });
  const dropping = { path: "g.txt", content: page, dry_run: true };
  assert.match((await t.ok("write_file", dropping)).data.risk_warning, /10 lines .* not read, from line 20/);
  await t.ok("read_file", { path: "g.txt", start_line: 20 });
  assert.equal((await t.ok("write_file", dropping)).data.risk_warning, undefined);

  await t.ok("read_file", { path: "h.txt" });
  const elided = await t.ok("write_file", { path: "h.txt", content: `${rows(25)}// ... existing code ...\n` });
  assert.match(elided.data.risk_warning, /placeholder/);
});

scenario("plain text does not go in a binary file, and odd files get a note", {
  files: { "a.pdf": "%PDF-1.4\n%%EOF\n", "linked.txt": "1\n", "m.csv": "id\n1", "src/a.ts": "", "it’s.txt": "" },
}, async (t) => {
  assert.match((await t.refused("write_file", { path: "a.docx", content: "x" }, "REWRITE_BLOCKED")).hint, /"document"/);
  await t.refused("write_file", { path: "a.pdf", content: "x", mode: "append" }, "REWRITE_BLOCKED");
  await t.ok("write_file", { path: "a.png", content_base64: "AAAA" });
  assert.equal((await t.ok("write_file", { path: "a.svg", content: "<svg/>\n" })).data.note, undefined);
  const noteOn = async (path, content, more) => (await t.ok("write_file", { path, content, ...more })).data.note;
  assert.match(await noteOn("go.cmd", "a\nb\n"), /CRLF/);
  assert.match(await noteOn("go.ps1", "é\n"), /BOM/);
  assert.match(await noteOn(" a.txt", "x"), /blank/);
  assert.match((await t.refused("read_file", { path: "it's.txt" }, "NOT_FOUND")).hint, /U\+2019.*U\+0027/);

  const joined = await t.ok("write_file", { path: "m.csv", content: "2", mode: "append" });
  assert.match(joined.text, /joins[^]*\n-1\n\+12$/);
  await t.ok("write_file", {
    path: "m.csv",
    content_lines: ["3"],
    mode: "append",
    expected_hash: joined.data.content_hash,
  });
  t.holds("m.csv", "id\n12\n3\n");

  await t.refused("write_file", { path: "folder/", content: "x" }, "NOT_A_FILE");
  await t.ok("copy_file", { source_path: "m.csv", dest_path: "made/" });
  await t.ok("move_file", { source_path: "made/", dest_path: "renamed/" });
  assert.ok(t.exists("renamed/m.csv"));
  if (ON_WINDOWS) return;
  fs.linkSync(t.at("linked.txt"), t.at("twin.txt"));
  assert.match((await t.ok("edit_file", { path: "linked.txt", old_text: "1", new_text: "2" })).data.note, /hard links/);
  assert.equal((await t.ok("write_file", { path: "src\\b.ts", content: "" })).data.path, "src/b.ts");
  assert.match(await noteOn("none\\b.ts", ""), /backslash/);
});

scenario("an edit by line number is guarded, and shows what it changed", {
  files: { "f.txt": rows(30), "long.txt": `${"a".repeat(900)} old ${"z".repeat(900)}` },
}, async (t) => {
  const range = (line, more) => ({ path: "f.txt", mode: "replace_range", start_line: line, new_text: "x\ny", ...more });
  const isStale = async (line) => (await t.ok("edit_file", range(line))).data.stale_read ?? false;
  const { content_hash } = (await t.ok("read_file", { path: "f.txt" })).data;
  assert.equal((await t.ok("edit_file", range(9, { dry_run: true }))).data.content_hash, content_hash);
  assert.match((await t.refused("edit_file", range(9, { old_text: "row 12" }), "NO_MATCH")).hint, /line 12/);
  assert.deepEqual([await isStale(20), await isStale(10), await isStale(25)], [false, false, true]);
  await t.ok("read_file", { path: "f.txt", start_line: 15, end_line: 16 });
  assert.equal(await isStale(15), false);
  assert.match((await t.ok("edit_file", { path: "long.txt", old_text: "old", new_text: "new" })).text, /\+…a+ new z/);
});

scenario("calls are read as models send them", { files: EXAMPLE_PROJECT }, async (t) => {
  const blanks = { string: "", integer: 0, number: 0, boolean: false, array: [], object: {} };
  for (const { name, inputSchema: { properties } } of t.server.tools.filter(({ name }) => !name.endsWith("_issues"))) {
    const filled = Object.entries(properties).map(([key, schema]) => [key, schema.default ?? blanks[schema.type]]);
    const { args } = TOOLS.find((tool) => tool.name === name).examples[0];
    const dry = "dry_run" in properties && { dry_run: true };
    const [plain, blank] = [{ ...args, ...dry }, { ...Object.fromEntries(filled), ...args, ...dry }];
    assert.deepEqual((await t.call(name, blank)).error, (await t.call(name, plain)).error, name);
  }
  t.write({ "f.txt": "a a\n" });
  const edit = { type: "edit", path: "f.txt", old_text: "a", new_text: "b" };
  const { hint } = await t.refused("batch_operations", { operations: [edit] }, "AMBIGUOUS");
  assert.ok(hint.includes("replace_all") && !hint.includes("occurrence"), hint);
  const batch = await t.ok("batch_operations", { operations: [{ ...edit, replace_all: true, start_line: 2 }] });
  assert.match(batch.data.note, /operations\[0\]\.start_line/);
  await t.refused("project_replace", { find: "b b", replace: "c", expected_replacements: 2 }, "AMBIGUOUS");
  await t.ok("apply_patch", {
    patch: "  *** Begin Patch ***\n  *** Update File: f.txt ***\n  @@\n  -b b\n  +c\n  *** End Patch",
  });
  t.holds("f.txt", "c\n");
  await t.refused("write_file", { path: "f.txt", content: "d\n", overwrite: false }, "EXISTS");
  await t.ok("write_file", { path: ".env.d.ts", content: "", overwrite: true });
  assert.match((await t.ok("backup", { action: "list", sd_id: "sd-1" })).data.note, /Not used in this call: sd_id/);
  assert.match((await t.refused("mcp__files__listDirectory", {}, "TOOL_UNAVAILABLE")).hint, /list_directory/);
  const stat = await t.ok("diff_files", { path_a: "f.txt", path_b: "README.md", diff_format: "stat" });
  assert.deepEqual([stat.data.diff, stat.data.removed], ["", 1]);
});

for (const flag of ["--compact-mode", "--lean"]) {
  scenario(`${flag} does not echo the caller`, { files: { "d/f.txt": "a\nb\n" }, flags: [flag] }, async (t) => {
    const edit = { path: "d/f.txt", old_text: "b", new_text: "SENT" };
    for (const [tool, args] of [["edit_file", edit], ["backup", { action: "undo_last" }], ["directory_tree", {}]]) {
      const { text, data } = await t.ok(tool, args);
      assert.doesNotMatch(text, /SENT|└/);
      assert.equal(/SENT|└/.test(JSON.stringify(data)), flag !== "--lean", tool);
    }
    for (const more of [{ dry_run: true }, { diff_format: "full" }]) {
      assert.match((await t.ok("edit_file", { ...edit, ...more })).text, /\+SENT/);
    }
  });
}
