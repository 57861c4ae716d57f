import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import fs from "node:fs";
import { latin1, link, numberedLines, PIPE } from "../support/tree.ts";
import { searchScenario } from "./both_ways.ts";
import { padded } from "./padding.ts";

const WINDOWS = Deno.build.os === "windows";
const MB = 1024 ** 2;
const grep = (scene, pattern, more = {}, options = {}) =>
  scene.ok("search_files", { pattern, include_content: true, ...more }, options);
const places = async (...args) => (await grep(...args)).data.matches.map(({ path, line }) => `${path}:${line}`);

searchScenario("hits come by path and line, under one header for each file", {
  files: padded({ "b.txt": "one hit\nnone\nhit hit", "a/z.txt": "hit\r\n", "c.txt": "HIT\n" }),
}, async (scene) => {
  const { text, data } = await grep(scene, "hit");
  assert.equal(text, "a/z.txt\n1:hit\nb.txt\n1:one hit\n3:hit hit");
  assert.deepEqual(data.matches[1], { path: "b.txt", line: 1, text: "one hit" });
  assert.deepEqual([data.status, data.match_count, data.truncated], ["ok", 3, false]);
  assert.deepEqual(JSON.parse((await grep(scene, "hit", { output_format: "json" })).text), data);
  assert.deepEqual(await places(scene, "hit", { path: "b.txt" }), ["b.txt:1", "b.txt:3"]);
});

searchScenario("letter case, literal text and whole words", {
  files: padded({ "a.txt": 'Total(x)\nsubtotal total\ntotalé\ntotals\nsay "hi"\n\u212Aelvin\n' }),
}, async (scene) => {
  assert.deepEqual(await places(scene, "(?i)^TOTAL\\("), ["a.txt:1"]);
  assert.deepEqual(await places(scene, "total(", { literal: true, case_sensitive: false }), ["a.txt:1"]);
  assert.deepEqual(await places(scene, "total|ay", { whole_word: true }), ["a.txt:2"]);
  assert.deepEqual(await places(scene, '\\"hi\\"'), ["a.txt:5"]);
  assert.deepEqual(await places(scene, "(?i)kelvin"), ["a.txt:6"]);
  const error = await scene.refused("search_files", { pattern: "total(", include_content: true }, "VALIDATION");
  assert.match(error.hint, /literal/);
});

searchScenario("text is found in every encoding and line ending, and binaries are skipped", {
  files: padded({
    "be.txt": Buffer.from("\ufeffx\nun café noir\n", "utf16le").swap16(),
    "bom.txt": "\ufeffun café noir",
    "cr.txt": "x\ry\run café noir\r",
    "data.bin": Buffer.from("\0\x01\nun café noir\n"),
    "doc.pdf": "%PDF-1.4\nun café noir\n",
    "le.txt": Buffer.from("x\r\nun café noir\r\n", "utf16le"),
    "old.txt": latin1("x\r\nun café noir\r\n"),
  }),
}, async (scene) => {
  assert.deepEqual(await places(scene, "^un café noir$"), [
    "be.txt:2",
    "bom.txt:1",
    "cr.txt:3",
    "le.txt:2",
    "old.txt:2",
  ]);
});

searchScenario("context is merged, and groups that do not touch are parted", {
  files: padded({ "a.txt": numberedLines(12, (n) => [2, 4, 10].includes(n) ? "hit" : `c${n}`), "b.txt": "hit\n" }),
}, async (scene) => {
  const { text, data } = await grep(scene, "hit", { context_lines: 1 });
  assert.equal(text, "a.txt\n1-c1\n2:hit\n3-c3\n4:hit\n5-c5\n--\n9-c9\n10:hit\n11-c11\nb.txt\n1:hit");
  assert.deepEqual(data.matches[1], { path: "a.txt", line: 4, text: "hit", after: ["c5"] });
  const { data: wide } = await grep(scene, "hit", { include_context: true, offset: 2, max_results: 1 });
  assert.deepEqual([wide.matches[0].before, wide.matches[0].after], [["c7", "c8", "c9"], ["c11", "c12"]]);
});

searchScenario("count_only pages files and totals the whole search", {
  files: padded({ "a.txt": "hit hit\nhit\n", "b.txt": "miss\n", "c.txt": "hit\n" }),
}, async (scene) => {
  const { text, data } = await grep(scene, "hit", { count_only: true, max_results: 1 });
  assert.deepEqual(data.matches, [{ path: "a.txt", count: 2 }]);
  assert.deepEqual([data.match_count, data.file_count, data.continuation], [3, 2, { next_offset: 1 }]);
  assert.match(text, /^a\.txt:2\n3 matching lines in 2 files/);
});

searchScenario("pages fit a small response, and neither skip nor repeat", {
  files: padded(Object.fromEntries([..."abc"].map((name) => [name, numberedLines(60, (n) => `${n % 2}"é hit`)]))),
  flags: ["--max-response-size=2KB"],
}, async (scene) => {
  for (const more of [{}, { context_lines: 2 }, { output_format: "json" }]) {
    const seen = [];
    for (let next = { next_offset: 0 }; next;) {
      const { text, data } = await grep(scene, '1"é hit', { ...more, offset: next.next_offset });
      assert.doesNotMatch(text, /max-response-size/);
      seen.push(...data.matches.map(({ path, line }) => `${path}:${line}`));
      next = data.continuation;
    }
    assert.deepEqual(seen, [..."abc"].flatMap((name) => Array.from({ length: 30 }, (_, n) => `${name}:${2 * n + 1}`)));
  }
  scene.write({ wide: numberedLines(900) });
  const { text, data } = await grep(scene, "line 450", { context_lines: 400 });
  assert.match(text, /449-line 449\n450:line 450\n451-line 451.*context was cut/s);
  assert.equal(data.matches.length, 1);
});

searchScenario("a small tree says how many hits a page left out", {
  files: { "a.txt": numberedLines(9) },
}, async (scene) => {
  const { data } = await grep(scene, "line", { max_results: 2 });
  assert.deepEqual([data.match_count, data.hidden_count, data.continuation], [9, 7, { next_offset: 2 }]);
  assert.match((await grep(scene, "line", { offset: 9 })).text, /Nothing is left at offset 9/);
});

searchScenario("no match says what was searched and skipped", {
  files: { "a.txt": "x", "b.bin": "\0\x01\x02", ".env": "KEY=1", "node_modules/m.js": "absent" },
}, async (scene) => {
  const { text, data } = await grep(scene, "absent");
  assert.equal(data.status, "empty");
  for (const form of [text, data.note]) assert.match(form, /of 1 file at.*1 binary file, 1 protected file.*no_ignore/s);
});

searchScenario("a protected file's content makes no difference to the answer", {
  files: padded({ ".env": "KEY=swordfish\n", "a.txt": "x" }),
}, async (scene) => {
  const ask = () => Promise.all([{}, { count_only: true }].map((more) => grep(scene, "swordfish", more)));
  const right = await ask();
  scene.write({ ".env": "KEY=other\n" });
  assert.deepEqual(await ask(), right);
  assert.equal(right[0].data.status, "empty");
});

searchScenario("links, loops and pipes are not read", {
  files: padded({ "a.txt": "text\n", "d/loop": link(".."), out: link("../outside/private.txt"), pipe: PIPE }),
}, async (scene) => assert.deepEqual(await places(scene, "text"), ["a.txt:1"]));

searchScenario("a long line is clipped around its hit, between characters", {
  files: padded({ "a.txt": `${"😀".repeat(900)}HIT${"😀".repeat(900)}\nHIT${"y".repeat(400)}\n${"x".repeat(400)}HIT` }),
}, async (scene) => {
  const texts = (await grep(scene, "HIT")).data.matches.map(({ text }) => text);
  assert.match(texts.join("\n"), /^…😀+HIT😀+…\nHITy+…\n…x+HIT$/u);
  assert.ok(texts.every(({ length }) => length > 290 && length <= 300));
});

searchScenario("a line too long to hold is searched to its end, and the lines after it keep their numbers", {
  files: padded({ "a.txt": `first\n${"x".repeat(10 * MB - 2)}NEEDLE${"y".repeat(9 * MB)}END\r\nNEEDLE\n` }),
}, async (scene) => {
  const { text } = await grep(scene, "NEE.LE", { context_lines: 1 });
  assert.match(text, /^a\.txt\n1-first\n2:…x+NEEDLEy+…\n3:NEEDLE$/);
  assert.deepEqual(await places(scene, "yEND$"), ["a.txt:2"]);
  const edges = await grep(scene, "^y|x$");
  assert.deepEqual(edges.data.matches, []);
  assert.match(edges.text, /searched in pieces.*a\.txt/);
});

searchScenario("a huge line that lacks the pattern's text earns no warning, in a wide encoding either", {
  files: padded({ "a.txt": Buffer.from(`\ufeff${"x".repeat(5 * MB)}`, "utf16le") }),
}, async (scene) => assert.doesNotMatch((await grep(scene, "NEEDLE")).text, /in pieces/));

searchScenario("a line of 1 GB gives a short answer", {
  files: padded({ "a.txt": "x".repeat(MB) }),
  posix: "sparse files",
}, async (scene) => {
  fs.truncateSync(scene.at("a.txt"), 1024 * MB);
  fs.appendFileSync(scene.at("a.txt"), `${"y".repeat(400)}NEEDLE\n`);
  const { text, data } = await grep(scene, "NEEDLE");
  // A machine may be too slow to finish, and must then say so.
  assert.match(text, data.status === "partial" ? /Stopped after 25 s, at a\.txt/ : /^a\.txt\n1:…y{293}NEEDLE$/);
});

searchScenario("a large file that is ASCII at first is still read in its legacy encoding", {
  files: padded({ "a.log": latin1(`${`${"x".repeat(1023)}\n`.repeat(17 * 1024)}un café noir\n`) }),
}, async (scene) => assert.deepEqual(await places(scene, "café"), [`a.log:${17 * 1024 + 1}`]));

searchScenario("a regex that runs away is stopped, and the server goes on", {
  files: { "a.txt": `${"a".repeat(60)}!\n` },
}, async (scene) => {
  await scene.refused("search_files", { pattern: "(a+)+$", include_content: true }, "TIMEOUT");
  assert.deepEqual(await places(scene, "a!"), ["a.txt:1"]);
});

searchScenario("a long search reports progress, lets a read through and can be cancelled", {
  files: { "a.txt": "small\n" },
}, async (scene) => {
  // A sparse file: one line that would take minutes to scan, and takes no room.
  scene.write({ "huge.txt": "x".repeat(MB) });
  fs.truncateSync(scene.at("huge.txt"), (WINDOWS ? 1 : 16) * 1024 * MB);
  try {
    const cancel = new AbortController();
    const { promise: isRunning, resolve: onprogress } = Promise.withResolvers();
    const search = grep(scene, "[yz]", {}, { signal: cancel.signal, onprogress });
    assert.match((await isRunning).message, /Searching/);
    assert.match((await scene.ok("read_file", { path: "a.txt" })).text, /small/);
    cancel.abort();
    await assert.rejects(search, /abort/i);
  } finally {
    fs.truncateSync(scene.at("huge.txt"), 0);
  }
});
