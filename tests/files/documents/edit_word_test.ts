import assert from "node:assert/strict";
import { scenario } from "../../support/scenario.ts";
import { partsOf, relationships, zipOf } from "./parts.ts";

const run = (text, look = "") => `<w:r>${look && `<w:rPr><w:${look}/></w:rPr>`}<w:t>${text}</w:t></w:r>`;
const p = (...runs) => `<w:p>${runs.join("")}</w:p>`;
const box = `<w:txbxContent>${p(run("Boxed words"))}</w:txbxContent>`;
const BODY = [
  p('<w:pPr><w:pStyle w:val="Heading1"/></w:pPr>', run("Title")),
  p(run("Dear "), run("Jo", "b"), run("hn", "b"), run(", pay "), run("100", "i"), run(" now")),
  p(run("Kept "), `<w:del><w:r><w:delText>gone</w:delText></w:r></w:del>`, run("text")),
  p(run("Page "), `<w:fldSimple w:instr="PAGE">${run("7")}</w:fldSimple>`),
  p(`<w:r><mc:AlternateContent><mc:Choice>${box}</mc:Choice><mc:Fallback>${box}</mc:Fallback></mc:AlternateContent></w:r>`),
  `<w:tbl><w:tr><w:tc>${p(run("Left"))}</w:tc><w:tc>${p(run("Right"))}</w:tc></w:tr></w:tbl>`,
  p(run("One")),
  p(run("Two")),
].join("");
const PARTS = {
  "_rels/.rels": relationships("officeDocument:word/document.xml"),
  "word/_rels/document.xml.rels": relationships("header:top.xml"),
  "word/document.xml": `<w:document><w:body>${BODY}</w:body></w:document>`,
  "word/top.xml": `<w:hdr>${p(run("Draft Title"))}</w:hdr>`,
};

scenario("a Word edit changes its words and keeps all else", { files: { "a.docx": zipOf(PARTS) } }, async (t) => {
  /** The edit must turn `before` into `after` in the XML, and undo must give the same bytes. */
  async function edits(args, ...swaps) {
    await t.ok("edit_file", { path: "a.docx", ...args });
    const expected = swaps.reduce((xml, [before, after]) => xml.replaceAll(before, after), Object.values(PARTS).join());
    assert.equal(Object.values(partsOf(t, "a.docx")).join().replaceAll(' xml:space="preserve"', ""), expected);
    await t.ok("backup", { action: "undo_last" });
    t.unchanged();
  }
  const swap = (old_text, new_text) => ({ old_text, new_text });
  await edits(swap("Dear John, pay 100", "Dear <Zoë>, pay 200"), [">Jo<", ">&lt;Zoë&gt;<"], ["<w:t>hn</w:t>", ""], [
    "100",
    "200",
  ]);
  await edits({ ...swap("Title", "Plan"), replace_all: true }, ["Title", "Plan"]);
  await edits(swap("Boxed", "Framed"), ["Boxed", "Framed"]);
  await edits(swap("Two", "Two\nThree"), [p(run("Two")), p(run("Two")) + p(run("Three"))]);
  await edits(swap("One\n", ""), [p(run("One")), ""]);
  await edits(swap("One\nTwo", "Both"), [p(run("Two")), ""], ["One", "Both"]);
  await edits(swap("Left\n", ""), ["<w:t>Left</w:t>", ""]);
  await edits({ edits: [swap("Dear", "Hi"), swap("now", "soon")] }, ["Dear", "Hi"], ["now", "soon"]);

  const refused = (args, code) => t.refused("edit_file", { path: "a.docx", ...args }, code);
  await refused(swap("Title", "Plan"), "AMBIGUOUS");
  await refused(swap("gone", "back"), "NO_MATCH");
  await refused(swap("One", "\x01"), "ENCODING");
  for (const old of ["Kept text", "Page 7", "Left\nRight", "ne\nT"]) await refused(swap(old, "x"), "VALIDATION");
  await refused({ start_line: 1, new_text: "x" }, "VALIDATION");

  t.write({ "b.txt": "Title\n" });
  assert.match((await t.ok("project_replace", { find: "Title", replace: "Plan" })).text, /1 binary document/);
  assert.deepEqual(partsOf(t, "a.docx"), PARTS);
});

scenario("Markdown and CSV become new documents", {}, async (t) => {
  const write = (path, content, more) => ({ path, content, mode: "document", ...more });
  const markdown =
    "# Plan\n\n**Milk** &amp; <b>eggs</b> [shop](https://example.org/?a&b) [run](file:///x)\n\n3. c\n   - d\n\n|h|\n|-|\n|e|\n";
  await t.ok("write_file", write("a.docx", markdown));
  const word = partsOf(t, "a.docx");
  const body = word["word/document.xml"];
  assert.equal(body.replace(/<[^>]*>/g, "").trim(), "PlanMilk &amp; &lt;b&gt;eggs&lt;/b&gt; shop run (file:///x)cdhe");
  assert.match(body, /Heading1.*<w:b\/>.*<w:hyperlink.*ListNumber.*ListBullet.*<w:ilvl w:val="1".*<w:tbl>/);
  assert.match(word["word/numbering.xml"], /<w:start w:val="3"/);
  assert.deepEqual(word["word/_rels/document.xml.rels"].match(/"[^"]*"(?= TargetMode)/g), [
    '"https://example.org/?a&amp;b"',
  ]);
  await t.refused("write_file", write("a.docx", "New"), "REWRITE_BLOCKED");
  await t.ok("write_file", write("a.docx", "New", { allow_rewrite: true }));
  await t.refused("write_file", write("a.pdf", "New"), "VALIDATION");

  await t.ok("write_file", write("a.xlsx", '\ufeffid;"a, b";c\r\n007;-1.5;=1+1\r\n1234567890123456\r\n'));
  assert.match(partsOf(t, "a.xlsx")["xl/styles.xml"], /<cellStyle name="Normal"/);
  const cells = [...partsOf(t, "a.xlsx")["xl/worksheets/sheet1.xml"].matchAll(/<([tvf])\b[^>]*>([^<]*)/g)];
  assert.deepEqual(cells.map(([, kind, text]) => `${kind} ${text}`), [
    "t id",
    "t a, b",
    "t c",
    "t 007",
    "v -1.5",
    "t =1+1",
    "t 1234567890123456",
  ]);
  await t.refused("write_file", write("b.xlsx", 'a,"b'), "VALIDATION");
});
