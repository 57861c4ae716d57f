import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { createHash } from "node:crypto";
import { png } from "../../../scripts/sample_documents.ts";
import { scenario } from "../../support/scenario.ts";
import { FOLDER, latin1, numberedLines } from "../../support/tree.ts";

const hashOf = (bytes) => createHash("sha256").update(bytes).digest("hex").slice(0, 16);
const body = async (t, args) => (await t.ok("read_file", args)).blocks[0].text;
const FIFTY = { "n.txt": numberedLines(50, (n) => `L${n}`) };
const PNG = png(1, 1);

scenario("the body is the text as it is, and the facts come apart", {
  files: { "a.txt": "\ufeffone\r\n\ufefftwo\nthree" },
}, async (t) => {
  const { blocks, data } = await t.ok("read_file", { path: "a.txt" });
  const content = "one\r\n\ufefftwo\nthree";
  const content_hash = hashOf(`\ufeff${content}`);
  assert.deepEqual(blocks.map(({ text }) => text), [content, `a.txt: lines 1-3 of 3, content_hash ${content_hash}.`]);
  const range = { start_line: 1, end_line: 3, total_lines: 3, truncated: false };
  assert.deepEqual(data, { status: "ok", path: "a.txt", content, content_hash, ...range });
});

scenario("every way to name a range gives those lines", { files: FIFTY }, async (t) => {
  for (
    const [args, expected] of [
      [{ start_line: 3, end_line: 4 }, "L3\nL4\n"],
      [{ start_line: 50, end_line: 900 }, "L50\n"],
      [{ start_line: 49, end_line: -1 }, "L49\nL50\n"],
      [{ start_line: 0, end_line: 1, head: 0, tail: 0 }, "L1\n"],
      [{ offset: 10, limit: 2 }, "L11\nL12\n"],
      [{ offset: 10, limit: 1, start_line: 13 }, "L13\n"],
      [{ head: 1 }, "L1\n"],
      [{ tail: 2 }, "L49\nL50\n"],
      [{ tail: 2, end_line: 10 }, "L9\nL10\n"],
      [{ tail: 900 }, FIFTY["n.txt"]],
      [{ mode: "tail", max_lines: 1, line_numbers: true }, "    50→L50\n"],
    ]
  ) assert.equal(await body(t, { path: "n.txt", ...args }), expected, JSON.stringify(args));
});

scenario("a read stops at 1,985 lines, or 100 for head and tail, unless it names its end", {
  files: { "n.txt": numberedLines(2500, String) },
}, async (t) => {
  const read = async (args) => (await t.ok("read_file", { path: "n.txt", ...args })).data;
  const first = await read({});
  assert.deepEqual([first.truncated, first.hidden_count, first.continuation], [true, 515, { start_line: 1986 }]);
  assert.equal((await read({ mode: "head" })).end_line, 100);
  assert.equal((await read({ mode: "tail" })).start_line, 2401);
  const named = await read({ end_line: 2400 });
  assert.deepEqual([named.end_line, named.truncated, named.continuation], [2400, false, undefined]);
});

scenario("an empty file and a range past the end say which they are", { files: { ...FIFTY, e: "" } }, async (t) => {
  const empty = await t.ok("read_file", { path: "e", tail: 3 });
  assert.deepEqual([empty.data.status, empty.data.total_lines, empty.blocks[0].text], ["empty", 0, ""]);
  assert.match(empty.text, /is empty/);
  const past = await t.ok("read_file", { path: "n.txt", start_line: 51 });
  assert.equal(past.data.status, "empty");
  assert.match(past.text, /50 lines.*past the end/);
});

scenario("a request that makes no sense is refused", { files: { ...FIFTY, d: FOLDER } }, async (t) => {
  for (
    const args of [
      { start_line: 5, end_line: 4 },
      { head: 1, tail: 1 },
      { tail: -1 },
      { encoding: "klingon" },
      { encoding: "base64", head: 1 },
    ]
  ) await t.refused("read_file", { path: "n.txt", ...args }, "VALIDATION");
  await t.refused("read_file", {}, "VALIDATION");
  await t.refused("read_file", { path: "d" }, "NOT_A_FILE");
  await t.refused("read_file", { path: "gone" }, "NOT_FOUND");
});

scenario("a long line is clipped by characters, keeps its ending, and can be had whole", {
  files: { "l.txt": `abc\r\n${"😀".repeat(3000)}\r\nend` },
}, async (t) => {
  const { data, text } = await t.ok("read_file", { path: "l.txt", max_line_length: 3 });
  assert.equal(data.content, "abc\r\n😀😀😀… [+11988 bytes clipped]\r\nend");
  assert.equal(data.truncated, true);
  for (const form of [text, data.note]) assert.match(form, /\(2\); max_line_length=0/);
  assert.equal(await body(t, { path: "l.txt", max_line_length: 0 }), t.read("l.txt"));
});

scenario("a tail that does not fit keeps its end and leads to the rest", {
  files: { "n.txt": numberedLines(500, (n) => `${n}`.padEnd(60, ".")) },
  flags: ["--max-response-size=4KB"],
}, async (t) => {
  const { data } = await t.ok("read_file", { path: "n.txt", tail: 100 });
  assert.equal(data.end_line, 500);
  assert.deepEqual(data.continuation, { start_line: 401, end_line: data.start_line - 1 });
  const rest = await body(t, { path: "n.txt", tail: 100, ...data.continuation });
  assert.equal(rest + data.content, t.read("n.txt").slice(400 * 61));
});

scenario("other encodings are found or named", {
  files: {
    "le.txt": Buffer.from("\ufeff\u0a41\u0100\u0a00\r\nlast\r\n", "utf16le"),
    "old.txt": latin1("caf\xe9\n"),
    "jp.txt": Buffer.from("93fa967b0a8cea0a", "hex"),
  },
  flags: ["--fallback-encoding=windows-1252"],
}, async (t) => {
  const { data } = await t.ok("read_file", { path: "le.txt", tail: 1 });
  assert.deepEqual([data.content, data.total_lines, data.encoding], ["last\r\n", 2, "utf-16le"]);
  assert.equal(await body(t, { path: "old.txt" }), "café\n");
  assert.equal(await body(t, { path: "jp.txt", encoding: "sjis", start_line: 2 }), "語\n");
});

scenario("the owner's defaults number lines and shorten the facts", {
  files: FIFTY,
  flags: ["--line-numbers", "--compact-mode"],
}, async (t) => {
  const { blocks, data } = await t.ok("read_file", { path: "n.txt", head: 1 });
  assert.equal(blocks[0].text, "     1→L1\n");
  assert.match(blocks[1].text, new RegExp(`L1-1/50, hash ${data.content_hash}.*49.*start_line=2`));
  assert.equal(await body(t, { path: "n.txt", head: 1, line_numbers: false }), "L1\n");
});

scenario("images and audio come as media, and other binaries as facts", {
  files: {
    "a.png": PNG,
    sound: latin1("RIFF\0\0\0\0WAVEfmt \0\0"),
    "big.wav": Buffer.concat([latin1("RIFF\0\0\0\0WAVEfmt "), Buffer.alloc(4e6)]),
    "a.wasm": latin1("\0asm\0\0"),
    "notes.txt": "GIF89a is a format\n",
    "fake.png": "not an image\n",
  },
}, async (t) => {
  const read = (path) => t.ok("read_file", { path });
  assert.deepEqual((await read("a.png")).blocks[0], {
    type: "image",
    data: PNG.toString("base64"),
    mimeType: "image/png",
  });
  assert.equal((await read("sound")).blocks[0].type, "audio");
  const big = await read("big.wav");
  assert.deepEqual([big.blocks.length, big.data.truncated], [1, true]);
  assert.match(big.text, /4000016 bytes.*Not sent.*base64/);
  assert.match((await read("a.wasm")).text, /application\/wasm, 6 bytes.*binary/);
  for (const path of ["notes.txt", "fake.png"]) assert.equal((await read(path)).data.content, t.read(path));
});

scenario("several files keep their order, and one failure spoils no other", {
  files: { ...FIFTY, "a.txt": "A1\nA2\n", "a.png": PNG, ".env": "TOKEN=hush\n" },
}, async (t) => {
  const paths = ["n.txt", "gone.txt", ".env", "../outside/private.txt", "a.png", "a.txt"];
  const { data, text, blocks } = await t.ok("read_file", { paths, start_line: 2, end_line: 2 });
  assert.equal(data.status, "partial");
  assert.deepEqual(
    data.files.map((file) => file.content ?? file.error?.code ?? file.mime_type),
    ["L2\n", "NOT_FOUND", "SECRET_DENIED", "NOT_ALLOWED", "image/png", "A2\n"],
  );
  assert.match(text, /^==> n.txt: lines 2-2 of 50.*\nL2\n[^]*gone.txt: NOT_FOUND[^]*A2\n/);
  assert.doesNotMatch(text, /hush/);
  assert.equal(blocks[1].type, "image");
});
