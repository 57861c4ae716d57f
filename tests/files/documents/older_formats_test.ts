import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { CFB, utils, write } from "@e965/xlsx";
import { scenario } from "../../support/scenario.ts";

const utf16 = (text) => Buffer.from(text, "utf16le");

/** An OLE container, as Office wrote before 2007. */
function ole(streams) {
  const container = CFB.utils.cfb_new();
  for (const [path, bytes] of Object.entries(streams)) CFB.utils.cfb_add(container, path, bytes);
  return Buffer.from(CFB.write(container, { type: "buffer" }));
}

/** A Word 97 file whose text is one piece. The offsets are those of [MS-DOC]'s file information block. */
function doc(body, footnotes, { signature = 0xa5ec, flags = 0 } = {}) {
  const header = Buffer.alloc(4096);
  header.writeUInt16LE(signature, 0);
  header.writeUInt16LE(flags, 0x0a);
  header.writeUInt32LE(body.length, 0x4c);
  header.writeUInt32LE(footnotes.length, 0x50);
  const pieceTable = Buffer.alloc(21);
  pieceTable.writeUInt8(2, 0);
  pieceTable.writeUInt32LE(16, 1);
  pieceTable.writeUInt32LE(body.length + footnotes.length, 9);
  pieceTable.writeUInt32LE(header.length, 15);
  return ole({ WordDocument: Buffer.concat([header, utf16(body + footnotes)]), "0Table": pieceTable });
}

function xls() {
  const sheet = utils.aoa_to_sheet([["Größe", { t: "n", v: 45000, z: "m/d/yy" }], ["otter", 2.5]]);
  return Buffer.from(write(utils.book_new(sheet, "Data"), { type: "array", bookType: "biff8" }));
}

/** The name of an Outlook message's stream for a text property. */
const property = (id) => `__substg1.0_${id}001F`;

const FILES = {
  "a.doc": doc("An otter’s “plan”\rДа\r", "Small print\r"),
  "a.xls": xls(),
  "a.msg": ole({
    [property("0C1A")]: utf16("Sales"),
    [property("0037")]: utf16("Grüße"),
    [property("1000")]: utf16("See the otter"),
    [`__recip_version1.0_#00000000/${property("39FE")}`]: utf16("orders@example.org"),
    [`__attach_version1.0_#00000000/${property("3707")}`]: utf16("plan.pdf"),
  }),
};

scenario("Word, Excel and Outlook files in the older formats are read and searched", { files: FILES }, async (t) => {
  const expected = {
    "a.doc": "An otter’s “plan”\nДа\n--- footnotes ---\nSmall print\n",
    "a.xls": '--- sheet "Data" ---\nA1: Größe\tB1: 2023-03-15\nA2: otter\tB2: 2.5\n',
    "a.msg": "--- headers ---\nFrom: Sales\nTo: orders@example.org\nSubject: Grüße\nAttachments: plan.pdf\n" +
      "--- body ---\nSee the otter\n",
  };
  for (const [path, text] of Object.entries(expected)) {
    assert.equal((await t.ok("read_file", { path })).data.content, text);
  }
  const { matches } = (await t.ok("search_files", { pattern: "otter", include_content: true })).data;
  assert.deepEqual(matches.map(({ path }) => path), ["a.doc", "a.msg", "a.xls"]);
});

scenario("an older file under a newer format's name is read as what it is", {
  files: { "a.docx": FILES["a.doc"], "a.xlsx": FILES["a.xls"] },
}, async (t) => {
  for (const path of ["a.docx", "a.xlsx"]) assert.match((await t.ok("read_file", { path })).data.content, /otter/);
});

scenario("an older file that cannot be read says why", {
  files: {
    "locked.doc": doc("Text\r", "", { flags: 0x100 }),
    "word95.doc": doc("Text\r", "", { signature: 0xa5dc }),
    "cut.doc": FILES["a.doc"].subarray(0, 600),
    "cut.xls": FILES["a.xls"].subarray(0, 600),
    "cut.msg": FILES["a.msg"].subarray(0, 600),
  },
}, async (t) => {
  const reason = async (path) => (await t.refused("read_file", { path }, "ENCODING")).message;
  assert.match(await reason("locked.doc"), /password/);
  assert.match(await reason("word95.doc"), /Word 95/);
  for (const path of ["cut.doc", "cut.xls", "cut.msg"]) assert.match(await reason(path), /damaged/);
});
