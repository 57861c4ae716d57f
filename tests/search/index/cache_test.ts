import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import * as fc from "fast-check";
import { gramsOf, hasGrams, signaturesOf } from "../../../src/broker/index/grams.ts";
import { runProgram } from "../../support/program.ts";
import { scenario } from "../../support/scenario.ts";
import { indexStatus, NO_INDEX } from "./status.ts";

const ALWAYS = ["--index=always"];
const files = {
  ...Object.fromEntries(Array.from({ length: 600 }, (_, n) => [`d${n % 6}/${n}.txt`, `first_${n}_text\n`])),
  ".env": "TOKEN=first_7_text\n",
};

async function hits(server, pattern) {
  return (await server.ok("search_files", { pattern, include_content: true })).data.matches.map(({ path }) => path);
}

function segmentsIn({ store }) {
  return fs.readdirSync(store, { recursive: true }).filter((name) => name.endsWith(".segment"))
    .map((name) => path.join(store, name));
}

const doctor = (t, ...flags) =>
  JSON.parse(runProgram(["doctor", "--json", `--backup-dir=${t.store}`, ...flags, t.root]).stdout).index;

scenario("the saved index is shared, checked and rebuilt", { files, start: false, ignore: NO_INDEX }, async (t) => {
  const unused = path.join(t.store, "index", "unused");
  fs.mkdirSync(unused, { recursive: true });
  fs.utimesSync(unused, 0, 0);
  // The signature of a file that is newer than this is not kept for a later server.
  await sleep(3100);
  const first = await t.start({ flags: ALWAYS });
  assert.deepEqual(await hits(first, "first_7_text"), ["d1/7.txt"]);
  assert.deepEqual(await indexStatus(first), { state: "ready", files: 601 });
  assert.deepEqual(doctor(t), { state: "ready", files: 600 }, "the secret has no signature");
  assert.ok(!fs.existsSync(unused));
  const saved = segmentsIn(t);
  assert.equal(saved.length, 1);

  const { atime, mtime } = fs.statSync(t.at("d2/8.txt"));
  t.write({ "d2/8.txt": "other_8_text\n" });
  fs.utimesSync(t.at("d2/8.txt"), atime, mtime);
  const second = await t.start({ flags: ALWAYS });
  assert.deepEqual(await hits(second, "other_8_text"), ["d2/8.txt"]);
  assert.deepEqual(segmentsIn(t), saved, "the second server uses what the first saved");

  fs.writeFileSync(saved[0], fs.readFileSync(saved[0]).fill(0, fs.statSync(saved[0]).size >> 1));
  for (const server of [first, second, first]) assert.deepEqual(await hits(server, "first_9_text"), ["d3/9.txt"]);
  fs.rmSync(path.join(t.store, "index"), { recursive: true });
  for (const server of [first, second, first]) assert.deepEqual(await hits(server, "first_9_text"), ["d3/9.txt"]);
  assert.equal((await indexStatus(first)).state, "ready");
});

scenario("an index that cannot be saved is off, and says why", { files, start: false, ignore: NO_INDEX }, async (t) => {
  fs.mkdirSync(t.store);
  fs.writeFileSync(path.join(t.store, "index"), "");
  const server = await t.start({ flags: ALWAYS });
  assert.deepEqual(await hits(server, "first_7_text"), ["d1/7.txt"]);
  const { state, reason } = await indexStatus(server);
  assert.equal(state, "off");
  assert.match(reason, /not a directory/i);
  assert.match(doctor(t, "--index=off").reason, /--index=off/);
});

for (const [kind, others] of [["in memory", {}], ["saved", files]]) {
  scenario(`a word is found in any block of a large file, by signatures ${kind}`, {
    files: others,
    start: false,
    ignore: NO_INDEX,
  }, async (t) => {
    const offsets = [0, 32_760, 3 * 32_768, 1024 ** 2 - 6, 33 * 32_768 + 9, 2 * 1024 ** 2 + 1];
    const bytes = Buffer.alloc(2 * 1024 ** 2 + 40, "filler.\n");
    for (const offset of offsets) bytes.write(`at_${offset}_é`, offset);
    t.write({ "large.txt": bytes });
    const server = await t.start({ flags: ALWAYS });
    for (const word of offsets.flatMap((offset) => [`at_${offset}_`, `${offset}_é`])) {
      assert.deepEqual([...new Set(await hits(server, word))], ["large.txt"], word);
    }
    assert.equal((await indexStatus(server)).state, "ready");
    assert.equal(segmentsIn(t).length, kind === "saved" ? 1 : 0);
  });
}

Deno.test("a signature has the grams of every piece of its text, across the edges of blocks too", async () => {
  const text = fc.string({ unit: "grapheme", minLength: 3, maxLength: 80 });
  await fc.assert(
    fc.property(text, fc.integer({ min: 32_600, max: 32_800 }), fc.boolean(), (needle, offset, ignoreCase) => {
      const signatures = signaturesOf(new TextEncoder().encode(" ".repeat(offset) + needle), Infinity);
      const sought = ignoreCase ? needle.replace(/[a-z]/g, (letter) => letter.toUpperCase()) : needle;
      assert.ok(signatures.some((signature) => hasGrams(signature, gramsOf(sought, ignoreCase).utf8)));
      assert.ok(!signatures.some((signature) => hasGrams(signature, gramsOf("not_in_the_text_at_all", false).utf8)));
    }),
    { seed: 1, numRuns: 200 },
  );
});
