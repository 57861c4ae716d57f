// Kills a real server at random moments in a stream of changes. Too slow for every run: see scripts/random_kills.ts.
import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { scenario } from "../support/scenario.ts";
import { ChangeStream } from "./support/change_stream.ts";

const LONGEST_LIFE_MS = 300;
const [kills, seed] = Deno.args.map(Number);
const stream = new ChangeStream(seed);

/** Reads a copy, so that the server itself is the first to open what the kill left. */
function hasUnfinishedChange({ base, store }) {
  const copy = fs.mkdtempSync(join(base, "copy-"));
  for (const name of ["journal.db", "journal.db-wal"]) fs.copyFileSync(join(store, name), join(copy, name));
  const database = new DatabaseSync(join(copy, "journal.db"));
  const found = database.prepare("SELECT 1 FROM unfinished").get() !== undefined;
  database.close();
  fs.rmSync(copy, { recursive: true });
  return found;
}

scenario(`${kills} kills at random moments lose nothing`, { files: stream.files }, async (scene) => {
  const counts = { acknowledged: 0, midChange: 0, torn: 0, whole: 0, absent: 0 };
  let { server } = scene;

  for (let kill = 1; kill <= kills; kill++) {
    let killing;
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
    assert.ok(
      isWhole || isDeepStrictEqual(found, stream.files),
      `Kill ${kill} tore a ${change.call[0]} (seed ${seed}).`,
    );
    if (isWhole) stream.accept(change);
    counts[isWhole ? "whole" : "absent"]++;
    stream.restarted();
  }

  console.log(`${kills} kills, seed ${seed}: all ${counts.acknowledged} acknowledged changes were kept.
${counts.midChange} kills landed in the middle of a change, and ${counts.torn} left a torn tree until the restart.
After the restart the change in flight was whole ${counts.whole} times and absent ${counts.absent} times.`);
});
