import assert from "node:assert/strict";
import { TASKS } from "../../src/core/compute_tasks.ts";
import { computeWorkers } from "../../src/fence/compute_workers.ts";
import { renameByRegex } from "../../src/text/rename_by_regex.ts";
import { compute, useComputeWorkers } from "../../src/threads/compute.ts";
import { MOST_WORKERS } from "../../src/threads/compute_pool.ts";
import { Job } from "../../src/threads/job.ts";
import { runTask } from "../../src/threads/task.ts";
import { TimeBudget } from "../../src/threads/time_budget.ts";

const input = (name) => ({ names: [name], pattern: "(a+)+$", replacement: "x" });
const ENDLESS = input(`${"a".repeat(60)}!`);
const jobOf = (ms, signal) => new Job(signal, undefined, new TimeBudget(ms));

/** `started` has a function for each Worker so far, which reports that Worker's death. */
function withPool(name, body) {
  Deno.test({ name, sanitizeOps: false, sanitizeResources: false }, async () => {
    const { host, stopAll } = computeWorkers();
    const started = [];
    const first = Promise.withResolvers();
    const runCompute = (id, port) =>
      new Promise((die) => {
        host.runCompute(id, port).then(die);
        started.push(die);
        first.resolve();
      });
    useComputeWorkers({ ...host, runCompute });
    await body(started, first.promise).finally(stopAll);
  });
}

Deno.test("each task is listed under its own name", async () => {
  for (const [name, load] of Object.entries(TASKS)) assert.equal((await load()).name, name);
});

withPool("a task that is surely quick starts no Worker", async (started) => {
  assert.deepEqual(await compute(new Job(), { ...renameByRegex, place: () => "inline" }, input("ba")), ["bx"]);
  assert.equal(started.length, 0);
});

withPool("a call's tasks share one budget, and its Worker serves the next call", async (started) => {
  const job = jobOf(200);
  await assert.rejects(compute(job, renameByRegex, ENDLESS), { code: "TIMEOUT" });
  assert.ok(job.part().budget.limitFor(0) < 10);
  assert.deepEqual(await compute(new Job(), renameByRegex, input("ba")), ["bx"]);
  assert.equal(started.length, 1);
});

withPool("small tasks that run inline use up the budget too", async () => {
  const run = () => {
    for (const end = performance.now() + 15; performance.now() < end;);
  };
  const job = jobOf(20);
  await assert.rejects(async () => {
    for (let file = 0; file < 100; file++) await compute(job, { ...renameByRegex, place: undefined, run }, input(""));
  }, { code: "TIMEOUT" });
});

withPool("a Worker's death fails its call, and the next call gets a new Worker", async (started, first) => {
  const doomed = compute(jobOf(500), renameByRegex, ENDLESS);
  await first;
  started[0]("ended by the test");
  await assert.rejects(doomed, { code: "INTERNAL" });
  assert.deepEqual(await compute(new Job(), renameByRegex, input("ba")), ["bx"]);
  assert.equal(started.length, 2);
});

withPool("a cancelled call does not wait for its regex", async (_, first) => {
  const caller = new AbortController();
  const runaway = compute(jobOf(500, caller.signal), renameByRegex, ENDLESS);
  await first;
  caller.abort();
  const soon = new Promise((resolve) => setTimeout(resolve, 0));
  await assert.rejects(Promise.race([runaway, soon]), { code: "CANCELLED" });
});

withPool("a burst of tasks waits its turn, on no more Workers than the pool has", async (started) => {
  const names = Array.from({ length: MOST_WORKERS * 10 }, (_, index) => `${index}`);
  const results = await Promise.all(names.map((name) => compute(new Job(), renameByRegex, input(`${name}a`))));
  assert.deepEqual(results.flat(), names.map((name) => `${name}x`));
  assert.ok(started.length >= 1 && started.length <= MOST_WORKERS, `${started.length} Workers`);
});

withPool("long tasks fill the pool, and those beyond its size wait their turn", async (started) => {
  const runaway = () => compute(jobOf(3000), renameByRegex, ENDLESS);
  await Promise.all(Array.from({ length: MOST_WORKERS + 1 }, () => assert.rejects(runaway(), { code: "TIMEOUT" })));
  assert.equal(started.length, MOST_WORKERS);
});

function inTries(run, isAbandoned) {
  const limits = { stopAfterMs: 60_000, interruptAfterMs: 60_000, triesMs: [50, 100], isAbandoned };
  return runTask({ run }, undefined, undefined, limits);
}

Deno.test("a cancelled task that cannot poll ends with its try", async () => {
  let runs = 0;
  const run = () => {
    runs++;
    while (true);
  };
  assert.equal((await inTries(run, () => true)).state, "interrupted");
  assert.equal(runs, 1);
});

Deno.test("a task that outlasts its tries still gives its result", async () => {
  let runs = 0;
  const run = () => {
    for (runs++; runs < 3;);
    return "found";
  };
  assert.equal((await inTries(run, () => false)).value, "found");
});

Deno.test("work that ends just as it is interrupted leaves the thread alive", async () => {
  for (let ms = 22; ms < 26; ms += 0.1) {
    const limits = { stopAfterMs: Infinity, interruptAfterMs: 24, isAbandoned: () => false };
    const run = () => {
      for (const end = performance.now() + ms; performance.now() < end;);
    };
    assert.match((await runTask({ run }, undefined, undefined, limits)).state, /done|interrupted/);
  }
});
