import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import fs from "node:fs";
import * as fc from "fast-check";
import iconv from "iconv-lite";
import { scenario } from "../../support/scenario.ts";
import { latin1, numberedLines } from "../../support/tree.ts";

const SMALL = ["--max-response-size=2KB"];

async function bounded(t, args, limit) {
  const result = await t.ok("read_file", args);
  assert.ok(Buffer.byteLength(result.text) <= limit, "the text is too long");
  assert.ok(Buffer.byteLength(JSON.stringify(result.data)) <= limit, "the data is too long");
  return result;
}

async function allPages(t, args, limit = 2048) {
  let whole = "";
  for (let next = {}; next;) {
    const { data, blocks } = await bounded(t, { ...args, ...next }, limit);
    assert.equal(blocks[0].text, data.content);
    next = data.continuation;
    assert.equal(data.truncated, next !== undefined);
    for (const [name, value] of Object.entries(next ?? {})) assert.ok(blocks[1].text.includes(`${name}=${value}`));
    whole += data.content;
  }
  return whole;
}

const run = fc.tuple(
  fc.constantFrom("a", '"', "\\", "\t", "\r", "\n", "\r\n", "é", "語", "😀", "\u0a0a", "\x01", "word\n"),
  fc.oneof(fc.integer({ min: 1, max: 4 }), fc.integer({ min: 1, max: 900 })),
).map(([piece, count]) => piece.repeat(count));

scenario("pages add up to the file, whatever its lines and encoding", { flags: SMALL }, async (t) => {
  const encodings = fc.constantFrom("utf-8", "utf-16le", "utf-16be", "utf-32le", "gb18030", "shift_jis");
  const property = fc.asyncProperty(
    fc.array(run, { maxLength: 8 }),
    encodings,
    fc.boolean(),
    async (runs, encoding, addBOM) => {
      const bytes = iconv.encode(runs.join(""), encoding, { addBOM });
      const text = iconv.decode(bytes, encoding);
      t.write({ f: bytes });
      assert.equal(await allPages(t, { path: "f", encoding, max_line_length: 0 }), text);
      const lines = text.match(text.includes("\n") ? /[^\n]*\n|[^\n]+/g : /[^\r]*\r|[^\r]+/g) ?? [];
      const tail = (await bounded(t, { path: "f", encoding, max_line_length: 0, tail: 3 }, 2048)).data;
      assert.equal(tail.total_lines, lines.length);
      if (!tail.truncated) assert.equal(tail.content, lines.slice(-3).join(""));
    },
  );
  await fc.assert(property, { seed: 7, numRuns: 80 });
});

scenario("pages of any bytes add up, as base64 and as damaged UTF-8", { flags: SMALL }, async (t) => {
  const property = fc.asyncProperty(fc.uint8Array({ maxLength: 5000, size: "max" }), async (random) => {
    const bytes = Buffer.from(random.map((byte) => byte === 10 ? 0xe2 : byte));
    t.write({ f: bytes });
    assert.equal(await allPages(t, { path: "f", encoding: "base64" }), bytes.toString("base64"));
    assert.equal(
      await allPages(t, { path: "f", encoding: "utf-8", max_line_length: 0 }),
      new TextDecoder().decode(bytes),
    );
  });
  await fc.assert(property, { seed: 7, numRuns: 12 });
});

scenario("the pages of a range stop at its end", { files: { f: numberedLines(900) }, flags: SMALL }, async (t) => {
  const whole = await allPages(t, { path: "f", start_line: 101, end_line: 700 });
  assert.equal(whole, numberedLines(600, (n) => `line ${n + 100}`));
});

scenario("a large file shares a result without crowding out small ones", {
  files: { big: numberedLines(1900, (n) => `${n}`.padEnd(80, '"')), a: "a\n", b: "b\n" },
}, async (t) => {
  const { data } = await bounded(t, { paths: ["big", "a", "b"] }, 40960);
  assert.deepEqual(data.files.map((file) => file.truncated), [true, false, false]);
  assert.ok(JSON.stringify(data).length > 33000, "room went unused");
  assert.deepEqual(data.files[0].continuation, { start_line: data.files[0].end_line + 1 });
});

scenario("more paths than fit are left for the next call, and none is lost", {
  files: Object.fromEntries(Array.from({ length: 300 }, (_, n) => [`file${n}`, numberedLines(n % 7 * n)])),
  flags: ["--max-response-size=8KB"],
}, async (t) => {
  const wanted = Array.from({ length: 320 }, (_, n) => `file${n * 37 % 320}`);
  const seen = [];
  for (let paths = wanted; paths;) {
    const { data } = await bounded(t, { paths }, 8192);
    seen.push(...data.files.map((file) => file.path));
    assert.equal(data.hidden_count ?? 0, wanted.length - seen.length);
    paths = data.continuation && (data.continuation.paths ?? paths.slice(data.continuation.next_index));
  }
  assert.deepEqual(seen, wanted);
});

scenario("any mix of files fits one result", { flags: ["--max-response-size=4KB"] }, async (t) => {
  const file = fc.tuple(fc.constantFrom("\n", '"', "\0", "語\n"), fc.constantFrom(0, 1, 40, 400, 4000));
  const mixes = fc.array(file, { minLength: 1, maxLength: 40, size: "max" });
  const property = fc.asyncProperty(mixes, fc.boolean(), async (mix, line_numbers) => {
    const files = Object.fromEntries(mix.map(([piece, count], n) => [`f${n}`, piece.repeat(count)]));
    t.write(files);
    const { data } = await bounded(t, { paths: Object.keys(files), line_numbers }, 4096);
    assert.equal(data.files.length + (data.hidden_count ?? 0), mix.length);
  });
  await fc.assert(property, { seed: 7, numRuns: 60 });
});

scenario("a file over 16 MB is read anywhere, without a hash or a count", {}, async (t) => {
  const row = (n) => `${n}`.padEnd(999, ".") + "\n";
  t.write({ log: numberedLines(18000, (n) => row(n).trimEnd()) });
  const read = async (args) => (await bounded(t, { path: "log", ...args }, 40960)).data;
  const deep = await read({ start_line: 17000, end_line: 17001 });
  assert.deepEqual([deep.content, deep.content_hash, deep.total_lines], [
    row(17000) + row(17001),
    undefined,
    undefined,
  ]);
  assert.equal((await read({ tail: 1, line_numbers: true })).content, ` 18000→${row(18000)}`);
  assert.equal((await read({ start_line: 20000 })).total_lines, 18000);

  const tail = await read({ tail: 50 });
  assert.equal(tail.start_line, undefined);
  const before = await read(tail.continuation);
  assert.equal(before.content + tail.content, t.read("log").slice(-50_000));

  fs.appendFileSync(t.at("log"), latin1("un caf\xe9 au lait, s'il vous pla\xeet, tr\xe8s chaud\n"));
  assert.match((await read({ tail: 1 })).content, /café/);
});

scenario("one line of 20 MB is clipped, passed over, and paged", {}, async (t) => {
  t.write({ f: `${"€".repeat(7e6)}\nlast\n` });
  const read = async (args) => (await bounded(t, { path: "f", ...args }, 40960)).data;
  assert.equal((await read({})).content, `${"€".repeat(2000)}… [+20994000 bytes clipped]\nlast\n`);
  const first = await read({ max_line_length: 0 });
  assert.deepEqual(first.continuation, { start_line: 1, byte_offset: first.content.length * 3, max_line_length: 0 });
  const end = await read({ ...first.continuation, byte_offset: 21e6 - 6 });
  assert.deepEqual([end.content, end.end_line], ["€€\nlast\n", 2]);
});
