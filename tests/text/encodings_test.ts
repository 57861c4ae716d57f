import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { canonicalEncoding, codecFor, detectEncoding } from "../../src/text/encoding/encodings.ts";
import { latin1 } from "../support/tree.ts";

const labelOf = async (bytes, hints = {}, options) => (await detectEncoding(bytes, hints, options))?.label;

Deno.test("labels have one spelling, and what is not a text encoding has none", async () => {
  const labels = ["UTF8", "utf-16", "CP1252", "latin1", "SJIS", "base64", "utf-7", "klingon", "", "constructor"];
  assert.deepEqual(
    await Promise.all(labels.map(canonicalEncoding)),
    ["utf-8", "utf-16le", "windows-1252", "iso-8859-1", "shift_jis", ...Array(5).fill(undefined)],
  );
});

Deno.test("the argument, the BOM, valid UTF-8, .editorconfig and the fallback count in that order", async () => {
  const hints = { declared: () => ["latin1"], fallback: "koi8-r" };
  assert.equal(await labelOf(Buffer.from("\ufeffé"), { ...hints, requested: "cp1251" }), "windows-1251");
  assert.equal(await labelOf(Buffer.from("\ufeffé", "utf16le").swap16(), hints), "utf-16be");
  assert.equal(await labelOf(Buffer.from("é"), { declared: () => assert.fail("asked needlessly") }), "utf-8");
  assert.equal(await labelOf(latin1("é!"), hints), "iso-8859-1");
  assert.equal(await labelOf(latin1("é!"), { fallback: "koi8-r" }), "koi8-r");
});

Deno.test("a guess finds the encoding of a few words among much ASCII", async () => {
  const samples = {
    "windows-1252": "Le café coûte 3 €, s’il vous plaît",
    "windows-1251": "Это строка на русском языке, которую нужно прочитать правильно",
    "shift_jis": "これは日本語のコメントです。正しく読み込んでください。",
    "gb18030": "这是一个中文的注释，我们需要正确地读取这个文件的内容。",
    "utf-16le": "plain text with no mark",
  };
  for (const [label, words] of Object.entries(samples)) {
    const bytes = (await codecFor(label)).encode(`${"int x = 1;\n".repeat(3000)}// ${words}\n`);
    assert.deepEqual(await detectEncoding(bytes, {}), { label, bomLength: 0, guessed: true });
  }
});

Deno.test("UTF-8 survives a stray byte, and a head that ends inside a character", async () => {
  assert.equal(await labelOf(Buffer.concat([Buffer.from("naïve café "), latin1("\xff\n")])), "utf-8");
  assert.equal(await labelOf(Buffer.from("ab😀").subarray(0, 5), {}, { partial: true }), "utf-8");
});

Deno.test("binary data has no encoding, whatever the project declares", async () => {
  const hints = { declared: () => Promise.resolve("utf-16le"), fallback: "latin1" };
  assert.equal(await labelOf(latin1("\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01"), hints), undefined);
  assert.equal(await labelOf(latin1("\x01\x02\x03\xff\x04"), hints), undefined);
});

Deno.test("a character that cannot be written is named", async () => {
  const { encode } = await codecFor("windows-1252");
  assert.throws(() => encode("a?é中"), { code: "ENCODING", message: /U\+4E2D/ });
  assert.throws(() => encode("\ufffd"), { code: "ENCODING" });
  const utf8 = await codecFor("utf-8");
  assert.throws(() => utf8.encode("😀\ud83d"), { code: "ENCODING", message: /U\+D83D/ });
});
