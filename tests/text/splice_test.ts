import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import * as fc from "fast-check";
import { TextDocument } from "../../src/text/edit/document.ts";
import { bomOf, codecFor } from "../../src/text/encoding/encodings.ts";

const RUNS = { seed: 2, numRuns: 1500 };
const hex = (bytes) => Buffer.from(bytes).toString("hex");
const open = (bytes, label, bomLength = 0) => TextDocument.from(bytes, { label, bomLength, guessed: false });

/** For each encoding, bytes that read as one character whatever is around them, broken and duplicate ones included. */
const ODD_BYTES = {
  "utf-8": ["c3a9", "e4b8ad", "f09f9880", "efbfbd", "ff", "e4b8", "f09f98", "c0"],
  "utf-16le": ["e900", "0a01", "3dd800de", "3dd8", "fdff"],
  "utf-16be": ["00e9", "010d", "d83dde00", "dc00"],
  "utf-32le": ["e9000000", "00f60100"],
  "windows-1252": ["e9", "80", "81", "9d"],
  "shift_jis": ["955c", "b1", "8790", "81e0", "ed40", "fa5c", "ff"],
  "euc-jp": ["a4a2", "8fb0a1", "8eb1"],
  "gb18030": ["d6d0", "81308130", "8431a437", "9439fc36", "ff"],
  "big5": ["a4a4", "a451", "a2cc"],
};

for (const [label, odd] of Object.entries(ODD_BYTES)) {
  Deno.test(`edits change no byte outside their spans in ${label}`, async () => {
    const codec = await codecFor(label);
    const plain = (...texts) => texts.map((text) => hex(codec.encode(text)));
    const [lf, crlf] = plain("\n", "\r\n");
    const piece = fc.constantFrom(...odd, ...plain("a", "b", " ", "\rx"), lf, crlf);
    const newText = fc.string({ unit: fc.constantFrom("a", "b", "Z"), maxLength: 4 });
    const part = fc.record({ pieces: fc.array(piece, { maxLength: 6 }), text: fc.option(newText, { freq: 2 }) });
    const property = fc.asyncProperty(fc.array(part, { maxLength: 6 }), fc.boolean(), async (parts, marked) => {
      const bom = marked ? hex(bomOf(label)) : "";
      let [before, after, offset] = [bom, bom, 0];
      const edits = [];
      for (const { pieces, text } of parts) {
        const length = codec.decode(Buffer.from(pieces.join(""), "hex")).replaceAll("\r\n", "\n").length;
        if (text !== null) edits.push({ start: offset, end: offset + length, text });
        before += pieces.join("");
        after += text === null ? pieces.join("") : hex(codec.encode(text));
        offset += length;
      }
      const document = await open(Buffer.from(before, "hex"), label, bom.length / 2);
      assert.equal(hex(document.splice(edits)), after);
    });
    await fc.assert(property, { ...RUNS, numRuns: 400 });
  });
}

Deno.test("in any bytes at all, a span put back changes nothing and an insertion changes only its place", async () => {
  const labels = fc.constantFrom("utf-8", "utf-16le", "utf-16be", "windows-1252", "shift_jis", "euc-jp", "gb18030");
  const bytes = fc.array(fc.oneof(fc.nat(255), fc.constantFrom(10, 13, 0x30, 0x81, 0xe0, 0xf0)), { maxLength: 40 });
  await fc.assert(
    fc.asyncProperty(labels, bytes, fc.nat(), fc.nat(), async (label, values, a, b) => {
      const original = Buffer.from(values);
      const document = await open(original, label);
      const characters = [...document.text];
      const [start, end] = [a, b].map((n) => characters.slice(0, n % (characters.length + 1)).join("").length)
        .sort((x, y) => x - y);
      assert.equal(hex(document.splice([{ start, end, text: document.text.slice(start, end) }])), hex(original));

      const marker = Buffer.from(document.codec.encode("<marker>"));
      const result = Buffer.from(document.splice([{ start, end: start, text: "<marker>" }]));
      const at = result.indexOf(marker);
      assert.equal(hex(result.subarray(0, at)) + hex(result.subarray(at + marker.length)), hex(original));
      assert.equal(document.toView(document.codec.decode(result.subarray(0, at))), document.text.slice(0, start));
    }),
    RUNS,
  );
});

Deno.test("with any mix of line ends, the result reads as the edited view and the rest keeps its ends", async () => {
  const text = (...units) => fc.string({ unit: fc.constantFrom(...units), maxLength: 8 });
  const old = text("a", "é", "\n", "\r\n");
  await fc.assert(
    fc.asyncProperty(old, old, old, text("a", "é", "Z", "\n"), async (head, span, tail, replacement) => {
      const document = await open(Buffer.from(head + span + tail), "utf-8");
      const [start, end] = [head, head + span].map((part) => document.toView(part).length);
      const result = Buffer.from(document.splice([{ start, end, text: replacement }])).toString();
      assert.ok(result.startsWith(head) && result.endsWith(tail));
      assert.equal(result.slice(head.length, result.length - tail.length).replaceAll("\r\n", "\n"), replacement);
    }),
    RUNS,
  );
});

Deno.test("a hundred thousand spans go through in one call", async () => {
  const document = await open(Buffer.from("é=1\r\nk\n".repeat(100_000)), "utf-8");
  const edits = Array.from({ length: 100_000 }, (_, n) => ({ start: n * 6 + 2, end: n * 6 + 3, text: "2\n3" }));
  assert.ok(Buffer.from("é=2\r\n3\r\nk\n".repeat(100_000)).equals(document.splice(edits)));
});

Deno.test("an edit that would cut a character in half is refused", async () => {
  const document = await open(Buffer.from("😀"), "utf-8");
  assert.throws(() => document.splice([{ start: 0, end: 1, text: "x" }]), { code: "ENCODING" });
  const twoInOne = await open(Buffer.from("8862", "hex"), "big5");
  assert.throws(() => twoInOne.splice([{ start: 0, end: 1, text: "x" }]), { code: "ENCODING" });
});
