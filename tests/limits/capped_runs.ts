// Both sides of every limit, under caps on memory and time. Run it with `deno task test:limits`, on Linux.
import assert from "node:assert/strict";
import { LIMITS } from "../../src/base/limits.ts";
import { peakMegabytes } from "../support/memory.ts";
import { scenario } from "../support/scenario.ts";
import { CASES, limitTest } from "./trial.ts";

/** Half of the minute after which clients commonly give up on a call. */
const WORK_MS = 30_000;
const REFUSAL_MS = 10_000;
const STOPPING_MS = 2000;

function timeCap({ unit, value, past }, side) {
  if (unit === "ms") return value + (/^(TIMEOUT|LOCKED)/.test(past) ? STOPPING_MS : REFUSAL_MS);
  return side === "past" && /^[A-Z_]{2,}/.test(past) ? REFUSAL_MS : WORK_MS;
}

// The first process to run a bundle compiles it, which takes about 100 MB more.
scenario("the server starts, and fills Deno's code cache", {}, (scene) => scene.ok("list_directory"));

for (const name of Object.keys(CASES)) {
  for (const side of ["past", "inside"]) {
    limitTest(name, side, ({ ms, bytes, pid }) => {
      const [peak, memoryCap, msCap] = [peakMegabytes(pid), 10 * bytes / 1024 ** 2 + 200, timeCap(LIMITS[name], side)];
      const figures = `${name}, ${side}: ${ms | 0} of ${msCap} ms, ${peak | 0} of ${memoryCap | 0} MB`;
      console.log(figures);
      assert.ok(peak <= memoryCap && ms <= msCap, figures);
    });
  }
}
