import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { createHash } from "node:crypto";
import fs from "node:fs";
import { scenario } from "../support/scenario.ts";
import { link, PIPE } from "../support/tree.ts";

const info = async (t, path, more) => (await t.ok("get_file_info", { path, ...more })).data;

scenario("text is described by its lines, encoding, line ends and hash, in both forms", {
  files: { wide: Buffer.from("\ufeffa\r\nb", "utf16le"), lf: "\n", mixed: "a\r\nb\n", none: "a", bin: Buffer.alloc(9) },
}, async (t) => {
  const { data: { status: _status, path: _path, ...facts }, text } = await t.ok("get_file_info", { path: "wide" });
  assert.deepEqual([facts.type, facts.size, facts.lines, facts.encoding, facts.bom], ["file", 10, 2, "utf-16le", true]);
  assert.equal(facts.line_endings, "crlf");
  assert.equal(facts.content_hash, (await t.ok("read_file", { path: "wide" })).data.content_hash);
  for (const [name, value] of Object.entries(facts)) assert.ok(text.includes(`${name}: ${value}`), name);
  for (const kind of ["lf", "mixed", "none"]) assert.equal((await info(t, kind)).line_endings, kind);
  const binary = await info(t, "bin");
  assert.deepEqual([binary.binary, binary.lines], [true, undefined]);
});

scenario("a large text is counted and hashed whole", {}, async (t) => {
  const content = "a\r\n".repeat(6e6);
  t.write({ content });
  const { lines, line_endings, content_hash } = await info(t, "content");
  assert.deepEqual([lines, line_endings], [6e6, "crlf"]);
  assert.ok(createHash("sha256").update(content).digest("hex").startsWith(content_hash));
});

scenario("a folder gives its entries, and its total on request", {
  files: { "d/a": "123", "d/e/b": "4567", "d/.ssh/key": "unseen" },
}, async (t) => {
  const brief = await info(t, "d");
  assert.deepEqual([brief.type, brief.entries, brief.total_size], ["dir", 3, undefined]);
  const full = await info(t, "d", { detail: "full" });
  assert.deepEqual([full.total_size, full.total_files], [7, 2]);
  assert.match(full.note, /not counted.*1/);
});

scenario("a secret gives nothing about its content", { files: { ".env": "A=1\n" } }, async (t) => {
  const { type, content_hash, lines, note } = await info(t, ".env");
  assert.deepEqual([type, content_hash, lines], ["file", undefined, undefined]);
  assert.match(note, /protected/);
});

scenario("many paths survive a failure and stay in bounds", {
  files: { a: "" },
  flags: ["--max-response-size=2KB"],
}, async (t) => {
  const { data } = await t.ok("get_file_info", { paths: ["gone", ...Array(19).fill("a")] });
  assert.deepEqual([data.status, data.files[0].error.code, data.files[1].lines], ["partial", "NOT_FOUND", 0]);
  assert.equal(data.files.length + data.continuation.paths.length, 20);
  assert.ok(JSON.stringify(data).length <= 2048);
  await t.refused("get_file_info", {}, "VALIDATION");
});

scenario("links, modes and pipes are described (POSIX)", {
  files: { a: "x\n", to: link("a"), broken: link("gone"), out: link("../outside/private.txt"), pipe: PIPE },
  ignore: Deno.build.os === "windows",
}, async (t) => {
  fs.chmodSync(t.at("a"), 0o640);
  const to = await info(t, "to");
  assert.deepEqual([to.path, to.link_target, to.real_path, to.mode, to.lines], ["to", "a", t.at("a"), "640", 1]);
  const broken = await info(t, "broken");
  assert.deepEqual([broken.type, broken.link_target], ["link", "gone"]);
  assert.equal((await info(t, "pipe")).type, "other");
  await t.refused("get_file_info", { path: "out" }, "NOT_ALLOWED");
});
