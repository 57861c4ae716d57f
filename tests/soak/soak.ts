// Runs mixed parallel calls against a server under strain. Usage: deno task test:soak [MINUTES], on Linux.
// docs/internals/testing.md says what it checks.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import * as fc from "fast-check";
import { residentMegabytes } from "../support/memory.ts";
import { Scene } from "../support/scenario.ts";
import { SoakClient } from "./client.ts";
import { MORTAL_WORKERS, mortalBundle } from "./mortal_bundle.ts";
import { changesOf, FIRST_FILES, READS, RUNAWAY, SHARED } from "./work.ts";

const LANES = ["lane0", "lane1", "lane2", "lane3"];
const READS_IN_A_ROUND = 8;
const SHARE_OF_A_CORE = 0.2;
const MOST_MEGABYTES = 400;
/** How much higher the last quarter's memory may be than the third's. */
const FLAT = 1.1;

const minutes = Number(Deno.args[0] ?? 10);
if (!(minutes >= 1)) {
  console.error("MINUTES is a number from 1 up, as in: deno task test:soak 10");
  Deno.exit(2);
}
const durationMs = minutes * 60_000;
const numbers = await fc.sample(fc.noBias(fc.nat()), { seed: 1, numRuns: 50_021 });
let drawn = 0;
const below = (count) => numbers[drawn++ % numbers.length] % count;
const pick = (items) => items[below(items.length)];
const sometimesCancel = () => below(6) === 0 ? below(30) : undefined;

await using scene = new Scene(SHARED);
const model = Object.fromEntries(LANES.map((lane) => [lane, FIRST_FILES]));
for (const lane of LANES) {
  for (const [name, text] of Object.entries(FIRST_FILES)) scene.write({ [`${lane}/${name}`]: text });
}
execFileSync("git", ["init", "-q", scene.root]);
// Workers die in the first half only, since a new Worker would hide a leak in the old one.
const entry = mortalBundle(`${scene.base}/bundle`, durationMs / 2);
await using client = new SoakClient(entry, [`--backup-dir=${scene.store}`, "--shell", scene.root]);
await client.initialize();

const counts = {};
const started = performance.now();
const elapsed = () => performance.now() - started;

/** A call may fail only because a Worker died, or with leave to try again. */
async function call(tool, args, cancelAfterMs) {
  const sentAt = elapsed();
  const answer = await client.call(tool, args, cancelAfterMs);
  const { error, cancelled } = answer;
  const outcome = cancelled ? "cancelled" : error?.code ?? "ok";
  counts[outcome] = (counts[outcome] ?? 0) + 1;
  const mayBeADeath = sentAt < durationMs / 2 + 1000 && ["IO", "TOOL_UNAVAILABLE"].includes(error?.code);
  assert.ok(!error || error.retryable || mayBeADeath, `${tool}: ${JSON.stringify(error)}`);
  return answer;
}

async function read() {
  const [tool, args, expected] = pick(READS);
  const { text } = await call(tool, args, sometimesCancel());
  if (text !== undefined) assert.match(text, expected);
}

function filesOf(folder) {
  return Object.fromEntries(fs.readdirSync(scene.at(folder)).map((name) => [name, scene.read(`${folder}/${name}`)]));
}

/** Changes run in order, so once this one is made, every earlier one is complete or rolled back. */
async function settle() {
  for (let tries = 0; tries < 20; tries++) {
    if ((await call("write_file", { path: "settled.txt", content: `${drawn++}\n` })).text) return;
    await sleep(100);
  }
  assert.fail(`The server takes no more changes: ${client.stderr.slice(-2000)}`);
}

async function change(lane) {
  const [tool, args, after] = pick(changesOf(lane, model[lane], drawn));
  const { text } = await call(tool, args, sometimesCancel());
  if (text === undefined) await settle();
  const found = filesOf(lane);
  if (text === undefined && isDeepStrictEqual(found, model[lane])) return;
  assert.deepEqual(found, after, `${tool} ${JSON.stringify(args)}: ${text}`);
  model[lane] = after;
}

const memory = [];
const sampling = setInterval(() => memory.push(residentMegabytes(client.child.pid)), 250);
try {
  for (let round = 1; elapsed() < durationMs; round++) {
    const isSlow = round % 8 === 0;
    await Promise.all([
      isSlow && client.stopReading(1000),
      round % 10 === 5 && call(...RUNAWAY, 150),
      ...LANES.map(change),
      ...Array.from({ length: READS_IN_A_ROUND * (isSlow ? 5 : 1) }, read),
    ]);
    await sleep(Math.max(0, Math.min(2000, client.cpuMs() / SHARE_OF_A_CORE - elapsed())));
  }
} finally {
  clearInterval(sampling);
}

const medianOf = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
const quarter = (index) => medianOf(memory.slice(index * memory.length / 4, (index + 1) * memory.length / 4));
const quarters = [0, 1, 2, 3].map((index) => Math.round(quarter(index)));
const deaths = Object.fromEntries(MORTAL_WORKERS.map((name) => [name, client.stderr.split(`${name} dies`).length - 1]));
const shareOfACore = Number((client.cpuMs() / elapsed()).toFixed(2));
console.log({ calls: counts, deaths, megabytesByQuarter: quarters, peak: Math.max(...memory) | 0, shareOfACore });

for (const lane of LANES) assert.deepEqual(filesOf(lane), model[lane]);
for (const [path, text] of Object.entries(SHARED)) assert.equal(scene.read(path), text);
assert.deepEqual(fs.readdirSync(scene.root).filter((name) => name !== "settled.txt").sort(), [
  ".git",
  ...LANES,
  "shared",
]);
assert.ok(counts.cancelled > 0 && Object.values(deaths).every(Boolean), "Some kind of strain never happened.");
assert.ok(quarters[3] < MOST_MEGABYTES, `Memory ends over ${MOST_MEGABYTES} MB.`);
assert.ok(quarters[3] <= quarters[2] * FLAT, "Memory is still growing.");
