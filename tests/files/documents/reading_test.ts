import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { docx, office, paragraph, pdf, png, xlsx, zip } from "../../../scripts/sample_documents.ts";
import { scenario } from "../../support/scenario.ts";

const item = (text) => paragraph(text, '<w:numPr><w:numId w:val="1"/></w:numPr>');
const REPORT = docx(
  paragraph("Plan", '<w:outlineLvl w:val="0"/>') + item("one") + item("two") +
    "<w:p><w:del><w:r><w:delText>old</w:delText></w:r></w:del><w:ins><w:r><w:t>otter</w:t></w:r></w:ins></w:p>" +
    `<w:tbl><w:tr><w:tc>${paragraph("a")}</w:tc><w:tc>${paragraph("b")}</w:tc></w:tr></w:tbl>`,
  {
    numbering: '<n><abstractNum abstractNumId="0"><lvl ilvl="0"><start val="3"/><numFmt val="lowerRoman"/>' +
      '<lvlText val="%1)"/></lvl></abstractNum><num numId="1"><abstractNumId val="0"/></num></n>',
    footnotes: `<n><w:footnote w:id="1">${paragraph("Small print")}</w:footnote></n>`,
  },
);
const FILES = {
  "a.docx": REPORT,
  "a.pdf": pdf([["Item\tPrice", "Long name\t12"], [], ["An otter"]]),
  "a.xlsx": xlsx(
    '<sheetData><row r="1"><c r="A1" s="1"><v>45000</v></c><c r="B1" s="2"><v>0.5</v></c>' +
      '<c r="C1"><f t="shared" si="0">B1*$B$1</f></c></row><row r="2" hidden="1">' +
      '<c r="B2" t="inlineStr"><is><t>otter</t></is></c><c r="C2"><f t="shared" si="0"/></c></row></sheetData>' +
      '<mergeCells><mergeCell ref="A1:A2"/></mergeCells>',
    { styles: '<s><cellXfs><xf numFmtId="0"/><xf numFmtId="14"/><xf numFmtId="9"/></cellXfs></s>' },
  ),
  "cut.docx": REPORT.subarray(0, 300),
  "locked.docx": Buffer.concat([Buffer.from("d0cf11e0", "hex"), Buffer.from("EncryptedPackage", "utf16le")]),
};
const OTHERS = {
  "a.pptx": office('<p><sldIdLst><sldId id="256" r:id="slide"/></sldIdLst></p>', {
    slide: "<s><p><t>Hello</t></p></s>",
  }, {
    "_rels/slide.xml.rels": '<Relationships><Relationship Id="1" Type="x/slideLayout" Target="l.xml"/></Relationships>',
    "l.xml": "<l><sp><nvSpPr><nvPr><ph/></nvPr></nvSpPr><p><t>Click</t></p></sp><sp><p><t>Draft</t></p></sp></l>",
  }),
  "a.odt": zip({ "content.xml": '<d><h outline-level="2">Title</h><p>a<s c="2"/>b</p></d>' }),
  "a.ods": zip({
    "content.xml": '<d><table name="S"><table-row><table-cell number-columns-repeated="2"><p>x</p></table-cell>' +
      '</table-row><table-row number-rows-repeated="1000000"/></table></d>',
  }),
  "a.odp": zip({ "content.xml": "<d><page><frame><p>Hello</p></frame><notes><p>Smile</p></notes></page></d>" }),
  "a.epub": zip({
    "META-INF/container.xml": '<c><rootfile full-path="book/list.opf"/></c>',
    "book/list.opf": "<p><metadata><title>Tales</title></metadata><manifest>" +
      ["a", "b"].map((id) => `<item id="${id}" href="${id}.html" media-type="application/xhtml+xml"/>`).join("") +
      '</manifest><spine><itemref idref="b"/><itemref idref="a"/></spine></p>',
    "book/a.html": "<html><body><p>The end</p></body></html>",
    "book/b.html": "<html><body><h1>Start</h1></body></html>",
  }),
  "a.rtf": "{\\rtf1\\ansicpg1251{\\fonttbl{\\f0 Arial;}}{\\*\\x hidden}{\\b\\*\\cs7 \\'c4\\'e0 }\\u8364?\\par}",
  "a.eml": "Subject: =?utf-8?Q?Gr=C3=BC=C3=9Fe?=\r\nContent-Type: text/html\r\n\r\n<p>a&amp;b</p>",
  "a.ipynb": JSON.stringify({ cells: [{ cell_type: "code", source: ["1+1"], outputs: [{ text: "2" }] }] }),
};

scenario("documents are read as their text, whole or in part", { files: { ...FILES, ...OTHERS } }, async (t) => {
  const read = async (path, args) => (await t.ok("read_file", { path, ...args })).data;
  const expected = {
    "a.docx": "# Plan\niii) one\niv) two\n[deleted: old][inserted: otter]\n| a | b |\n" +
      "--- footnotes ---\n[footnote 1] Small print\n",
    "a.xlsx": '--- sheet "Data" ---\nA1 (merged to A2): 2023-03-15\tB1: 50%\tC1: =B1*$B$1\n' +
      "B2 (hidden): otter\tC2 (hidden): =B2*$B$1\n",
    "a.pptx": "--- slide 1 of 1 ---\nHello\n[template] Draft\n",
    "a.odt": "## Title\na  b\n",
    "a.ods": '--- sheet "S" ---\nA1: x\tB1: x\n',
    "a.odp": "--- slide 1 of 1 ---\nHello\n[notes] Smile\n",
    "a.epub": "Title: Tales\n--- b.html ---\n# Start\n--- a.html ---\nThe end\n",
    "a.rtf": "Да €\n",
    "a.eml": "--- headers ---\nSubject: Grüße\n--- body ---\na&b\n",
    "a.ipynb": "--- cell 1 (code) ---\n1+1\n[output] 2\n",
  };
  for (const [path, text] of Object.entries(expected)) {
    assert.equal((await read(path, { mode: "document" })).content, text);
  }
  assert.match((await read("a.rtf")).note, /mode="document"/);
  assert.equal((await read("a.xlsx", { sheet: "data", range: "B1" })).content, '--- sheet "Data" ---\nB1: 50%\n');
  assert.equal((await read("a.docx", { mode: "outline" })).content, "1-5 heading Plan\n6-7 part footnotes\n");

  const { content, format, note } = await read("a.pdf");
  const [, head, row] = content.split("\n");
  assert.deepEqual([format, head.indexOf("Price")], ["pdf", row.indexOf("12")]);
  assert.match(note, /no text: 2\./);
  assert.equal((await read("a.pdf", { pages: "3" })).content, "--- page 3 of 3 ---\nAn otter\n");

  await t.refused("read_file", { path: "a.pdf", pages: "4" }, "VALIDATION");
  await t.refused("read_file", { path: "a.docx", sheet: "Data" }, "VALIDATION");
  await t.refused("read_file", { path: "a.xlsx", sheet: "Other" }, "NOT_FOUND");
  assert.match((await t.refused("read_file", { path: "cut.docx" }, "ENCODING")).message, /damaged/);
  assert.match((await t.refused("read_file", { path: "locked.docx" }, "ENCODING")).message, /password/);
});

scenario("documents are searched and compared by their present text", { files: FILES }, async (t) => {
  const search = async (pattern, args) =>
    (await t.ok("search_files", { pattern, include_content: true, ...args })).data;
  const { matches, note } = await search("otter");
  assert.deepEqual(matches.map(({ place }) => place), ['under "Plan"', "page 3", 'sheet "Data", cell B2']);
  assert.match(note, /damaged\): cut.docx.*encrypted\): locked.docx/);
  assert.deepEqual((await search("otter", { documents: false })).matches, []);
  assert.deepEqual((await search("page 3|A1")).matches, []);

  const content_base64 = pdf([["Item\tPrice", "Long name\t12"], [], ["An eagle"]]).toString("base64");
  const { data } = await t.ok("write_file", { path: "a.pdf", content_base64, allow_rewrite: true });
  assert.match(data.verification_context, /-An otter\n\+An eagle/);
  assert.match((await t.ok("diff_files", { path_a: "a.pdf", against: "backup" })).text, /-An otter\n\+An eagle/);
  assert.deepEqual((await search("eagle")).matches.map(({ path }) => path), ["a.pdf"]);
});

scenario("the pages of a PDF are sent as pictures", { files: FILES }, async (t) => {
  const { blocks } = await t.ok("read_file", { path: "a.pdf", mode: "image", pages: "2-3" });
  const pictures = blocks.filter(({ type }) => type === "image");
  assert.deepEqual(pictures.map(({ mimeType }) => mimeType), ["image/jpeg", "image/jpeg"]);
  const [blank, written] = pictures.map(({ data }) => Buffer.from(data, "base64"));
  assert.ok(written.length > blank.length, "the page's text is not drawn");
  const { width, height } = await createImageBitmap(new Blob([written]));
  assert.deepEqual([width, height], [1212, 1568]);
});

scenario("a large image is scaled, and one that is cut short is not sent", {
  files: { "wide.png": png(3136, 20), "cut.png": png(50, 50).subarray(0, -14) },
}, async (t) => {
  const wide = await t.ok("read_file", { path: "wide.png" });
  assert.equal(Buffer.from(wide.blocks[0].data, "base64").readUInt32BE(16), 1568);
  assert.match(wide.text, /3136x20 pixels/);
  const cut = await t.ok("read_file", { path: "cut.png" });
  assert.deepEqual(cut.blocks.map(({ type }) => type), ["text"]);
  assert.match(cut.text, /cut short/);
});
