// Who can reach the review page.
import assert from "node:assert/strict";
import fs from "node:fs";
import http from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { runProgram } from "../support/program.ts";
import { scenario } from "../support/scenario.ts";
import { startReview } from "./support.ts";

const REVERT = { action: "revert", backup_id: "b1", dry_run: false, force: false };

function send(url, { headers, json } = {}) {
  return new Promise((resolve, reject) => {
    http.request(url, { method: json ? "POST" : "GET", headers }, async (reply) => {
      resolve({ status: reply.statusCode, headers: reply.headers, body: (await Array.fromAsync(reply)).join("") });
    }).on("error", reject).end(json && JSON.stringify(json));
  });
}

scenario(
  "without the secret, or from another origin or host, nothing is seen or changed",
  { files: { a: "0" } },
  async (t) => {
    await t.ok("write_file", { path: "a", content: "private words" });
    await using review = await startReview(t);
    const { origin, port, hostname } = new URL(review.address);
    assert.equal(hostname, "127.0.0.1");
    const strangers = [
      [`${origin}/`],
      [`${origin}/${"x".repeat(32)}/`],
      [`${review.address.slice(0, -2)}/`],
      [review.address, { origin: "http://example.test" }],
      [review.address, { origin: "null" }],
      [review.address, { origin: `http://127.0.0.1:${Number(port) + 1}` }],
      [review.address, { host: `example.test:${port}` }],
    ];
    for (const [base, headers] of strangers) {
      for (const [route, json] of [[""], ["page.js"], ["api/diff", { change: "b1" }], ["api/act", REVERT]]) {
        const { status, body } = await send(base + route, { headers, json });
        assert.deepEqual(
          [status, body.includes("private")],
          [403, false],
          `${base}${route} ${JSON.stringify(headers)}`,
        );
      }
    }
    t.holds("a", "private words");
    assert.match((await send(`${review.address}api/diff`, { json: { change: "b1" } })).body, /private words/);
    assert.equal((await send(`${review.address}api/act`, { json: { ...REVERT, action: "cleanup" } })).status, 400);
    assert.equal((await send(`${review.address}api/act`, { headers: { origin }, json: REVERT })).status, 200);
    t.unchanged();
  },
);

scenario(
  "the page obeys the rules and --readonly that it is given",
  { files: { open: "0", "closed/a": "0" } },
  async (t) => {
    await t.ok("write_file", { path: "open", content: "1" });
    await t.ok("write_file", { path: "closed/a", content: "private words" });
    await using review = await startReview(t, ["--no-open", "--deny=closed/", "--readonly"]);
    for (const [route, json] of [["diff", { from: "b1" }], ["diff", { change: "b2" }], ["timeline", { limit: 9 }]]) {
      assert.doesNotMatch((await send(`${review.address}api/${route}`, { json })).body, /private|closed/);
    }
    assert.equal(JSON.parse((await send(`${review.address}api/act`, { json: REVERT })).body).code, "READONLY");
  },
);

scenario("the browser is given an address that works once, and the fences are up", {
  start: false,
  ignore: Deno.build.os !== "linux",
}, async (t) => {
  fs.mkdirSync(`${t.base}/bin`);
  fs.writeFileSync(`${t.base}/bin/xdg-open`, `#!/bin/sh\nprintf %s "$1" > ${t.base}/opened\n`, { mode: 0o755 });
  fs.writeFileSync(t.at("xdg-open"), `#!/bin/sh\nprintf planted > ${t.base}/opened\n`, { mode: 0o755 });
  await using review = await startReview(t, [], { PATH: `${t.root}:${t.base}/bin:${Deno.env.get("PATH")}` });
  for (let tries = 0; tries < 200 && !fs.statSync(`${t.base}/opened`, { throwIfNoEntry: false })?.size; tries++) {
    await sleep(50);
  }
  const opened = fs.readFileSync(`${t.base}/opened`, "utf8");
  assert.ok(!opened.includes(new URL(review.address).pathname.slice(1, -1)));
  assert.equal(new URL((await send(opened)).headers.location, opened).href, review.address);
  assert.equal((await send(opened)).status, 403);
  // Landlock requires this flag of the thread that it confines.
  assert.match(fs.readFileSync(`/proc/${review.pid}/status`, "utf8"), /NoNewPrivs:\s+1/);
  assert.deepEqual(await review.stop(), [0, null]);
});

scenario("a port that is taken, or a folder that is missing, is refused in words", { start: false }, async (t) => {
  await using review = await startReview(t);
  const run = (...args) => runProgram(["review", "--no-open", `--backup-dir=${t.store}`, ...args]);
  assert.match(run(`--port=${new URL(review.address).port}`, t.root).stderr, /cannot open port/);
  assert.match(run(t.at("missing")).stderr, /does not exist/);
});
