// Kills a real server at random moments in a stream of changes, and checks what each restart finds.
// Usage: deno task test:kill [KILLS] [SEED]. FENCEFS_COMMAND names another program to test than a fresh bundle.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { isDeepStrictEqual } from "node:util";
import { ChangeStream } from "../tests/crash/support/change_stream.ts";
import { Scene } from "../tests/support/scenario.ts";

const LONGEST_LIFE_MS = 150;

function bundleInto(folder: string): void {
  execFileSync(Deno.execPath(), ["run", "-A", fileURLToPath(import.meta.resolve("./bundle.ts")), folder]);
  const flags = ["-A", "--no-config", "--unstable-worker-options"];
  Deno.env.set("FENCEFS_COMMAND", JSON.stringify([Deno.execPath(), "run", ...flags, join(folder, "fencefs.js")]));
}

/** Reads a copy, so that the server itself is the first to open what the kill left. */
function hasUnfinishedChange({ base, store }: Scene): boolean {
  const copy = fs.mkdtempSync(join(base, "copy-"));
  for (const name of ["journal.db", "journal.db-wal"]) fs.copyFileSync(join(store, name), join(copy, name));
  const database = new DatabaseSync(join(copy, "journal.db"));
  const found = database.prepare("SELECT 1 FROM unfinished").get() !== undefined;
  database.close();
  fs.rmSync(copy, { recursive: true });
  return found;
}

const [kills = 200, seed = 1] = Deno.args.map(Number);
assert.ok(Number.isInteger(kills) && kills > 0 && Number.isInteger(seed), "Usage: kill_test.ts [KILLS] [SEED]");

const stream = new ChangeStream(seed);
await using scene = new Scene(stream.files);
if (!Deno.env.get("FENCEFS_COMMAND")) bundleInto(join(scene.base, "bundle"));
const counts = { acknowledged: 0, midChange: 0, torn: 0, whole: 0, absent: 0 };
let server = await scene.start();

for (let kill = 1; kill <= kills; kill++) {
  let killing: Promise<void> | undefined;
  let change = stream.next();
  for (let reply; (reply = await server.call(...change.call).catch(() => undefined)); change = stream.next()) {
    assert.equal(reply.error, undefined, reply.text);
    stream.accept(change);
    counts.acknowledged++;
    // The clock starts once the server is warm, or most kills would meet it loading.
    killing ??= sleep(stream.random(LONGEST_LIFE_MS)).then(() => server.kill());
  }
  assert.ok(killing, `The server ended by itself: ${server.stderr}`);
  await killing;
  const sides = [stream.files, change.files];
  if (hasUnfinishedChange(scene)) counts.midChange++;
  if (!sides.some((side) => isDeepStrictEqual(ChangeStream.read(scene.root), side))) counts.torn++;

  server = await scene.start();
  await server.ok("list_directory", {});
  const found = ChangeStream.read(scene.root);
  const isWhole = isDeepStrictEqual(found, change.files);
  assert.ok(isWhole || isDeepStrictEqual(found, stream.files), `Kill ${kill} tore a ${change.call[0]} (seed ${seed}).`);
  if (isWhole) stream.accept(change);
  counts[isWhole ? "whole" : "absent"]++;
  stream.restarted();
}

console.log(`${kills} kills, seed ${seed}: all ${counts.acknowledged} acknowledged changes were kept.
${counts.midChange} kills landed in the middle of a change, and ${counts.torn} left a torn tree until the restart.
After the restart the change in flight was whole ${counts.whole} times and absent ${counts.absent} times.`);
