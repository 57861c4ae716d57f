import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { skippedNotes } from "../../src/search/walk/selection.ts";
import { Walker } from "../../src/search/walk/walker.ts";
import { Job } from "../../src/threads/job.ts";
import { scenario } from "../support/scenario.ts";
import { serverCommand } from "../support/server.ts";
import { link, PIPE } from "../support/tree.ts";
import { searchScenario } from "./both_ways.ts";
import { padded } from "./padding.ts";

const ON_WINDOWS = Deno.build.os === "windows";
const IS_ROOT = !ON_WINDOWS && Deno.uid() === 0;
/** Takes away root's power to read any folder. */
const UNPRIVILEGED = IS_ROOT ? ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] : [];
const LONG = "a".repeat(120);
const RUNAWAY = `${"*a".repeat(20)}b`;
const paths = ({ data }) => data.matches.map(({ path }) => path);

searchScenario("no glob runs away", { files: { [LONG]: "" } }, async (t) => {
  assert.deepEqual(paths(await t.ok("search_files", { pattern: RUNAWAY })), []);
  assert.equal((await t.ok("directory_tree", { exclude: RUNAWAY })).data.total, 1);
  assert.deepEqual(paths(await t.ok("search_files", { pattern: "a*" })), [LONG]);
});

searchScenario("no ignore pattern runs away", {
  files: {
    ".gitignore": [RUNAWAY, `${"**/".repeat(500)}b`, `*[${"z".repeat(300_000)}]*q`, `[${"[:".repeat(300_000)}`].join(
      "\n",
    ),
    [LONG]: "",
    [`${LONG}b`]: "",
  },
}, async (t) => assert.deepEqual(paths(await t.ok("search_files", { pattern: "a*" })), [LONG]));

searchScenario("link loops and pipes are listed, and never entered or opened (POSIX)", {
  files: { "d/loop": link(".."), "d/.gitignore": PIPE, out: link("../outside") },
  ignore: ON_WINDOWS,
}, async (t) => {
  const result = await t.ok("search_files", { pattern: "*" });
  assert.deepEqual(paths(result), ["d", "d/.gitignore", "d/loop", "out"]);
  assert.match(result.data.note, /Links, not followed: "d\/loop", "out"\./);
  assert.match((await t.ok("directory_tree", { max_depth: 99 })).text, /loop \(link, not followed\)\n└── out \(link/);
  await t.refused("search_files", { pattern: "x", path: "d/.gitignore" }, "NOT_A_FILE");
});

searchScenario("unreadable folders and files are noted (POSIX; root needs setpriv)", {
  files: padded({ "closed/a.x": "needle", "open/b.x": "needle", "open/shut": "hay" }),
  start: false,
  ignore: ON_WINDOWS || (IS_ROOT && spawnSync(UNPRIVILEGED[0], [UNPRIVILEGED[1], "true"]).status !== 0),
}, async (t) => {
  await t.start({ command: [...UNPRIVILEGED, ...serverCommand()] });
  fs.chmodSync(t.at("closed"), 0);
  const [found, tree] = [await t.call("search_files", { pattern: "*.x" }), await t.call("directory_tree", {})];
  fs.chmodSync(t.at("open/shut"), 0);
  const hits = await t.call("search_files", { pattern: "needle", include_content: true });
  fs.chmodSync(t.at("closed"), 0o700);
  assert.deepEqual(paths(hits), ["open/b.x"]);
  assert.equal(hits.data.note, 'Could not read: open/shut. Unreadable folders: "closed".');
  assert.deepEqual(paths(found), ["open/b.x"]);
  assert.match(found.text, /Unreadable folders: "closed"\./);
  assert.equal(tree.data.status, "partial");
  assert.match(tree.text, /closed\/ \(not listed: unreadable\)/);
});

scenario("200,000 files in one folder give a page and a true count, while other calls are answered", {
  posix: "200,000 hard links, which take Wine many minutes",
  files: { "small.txt": "here" },
}, async (t) => {
  fs.mkdirSync(t.at("wide"));
  for (let n = 0; n < 200_000; n++) {
    // Links are quicker to make than files, and every file system allows a thousand.
    if (n % 1000 === 0) Deno.writeTextFileSync(t.at(`wide/${n}.x`), "");
    else Deno.linkSync(`${t.root}/wide/${n - n % 1000}.x`, `${t.root}/wide/${n}.x`);
  }
  const answered = [];
  const [{ data }] = await Promise.all([
    t.ok("search_files", { pattern: "*.x" }).finally(() => answered.push("search")),
    t.ok("read_file", { path: "small.txt" }).finally(() => answered.push("read")),
  ]);
  assert.deepEqual(answered, ["read", "search"]);
  assert.deepEqual([data.matches.length, data.match_count, data.hidden_count], [200, 200_000, 199_800]);
  assert.equal((await t.ok("directory_tree", {})).data.hidden_count, 200_002 - 500);

  t.write({ "wide/7000.x": "needle" });
  for (const flag of ["--ripgrep=auto", "--ripgrep=off"]) {
    await t.start({ flags: [flag] });
    const { data } = await t.ok("search_files", { pattern: "needle", count_only: true });
    // A machine may be too slow to finish, and must then say so.
    if (data.status === "partial") assert.match(data.note, /Stopped/);
    else assert.deepEqual([data.matches.length, data.file_count, data.hidden_count], [200, 1000, 800]);
  }
});

/** A walker on a real folder, under a policy with no rules. */
function walkerOn(t, job) {
  const at = (real) => ({ real, shown: real.slice(t.root.length + 1) || "." });
  const policy = {
    machine: { os: Deno.build.os, mounts: [] },
    volumes: { ignoresCase: () => false },
    parent: () => undefined,
    child: (folder, name) => at(`${folder.real}/${name}`),
    permits: () => true,
    outerIgnores: () => Promise.resolve({ above: [] }),
  };
  const walker = new Walker(policy, job, { ignoring: "obey" });
  return { walker, batches: walker.batches(at(t.root)) };
}

scenario("a walk stops when it is cancelled, or says so when time runs out", {
  files: Object.fromEntries(Array.from({ length: 100 }, (_, n) => [`d/${n}`, ""])),
  start: false,
}, async (t) => {
  const caller = new AbortController();
  const { batches } = walkerOn(t, new Job(caller.signal));
  await batches.next();
  caller.abort();
  await assert.rejects(batches.next(), /cancelled/);

  const late = walkerOn(t, new Job());
  await late.batches.next();
  Object.defineProperty(late.walker, "isOutOfTime", { value: true });
  assert.equal((await late.batches.next()).done, true);
  assert.match(skippedNotes(late.walker)[0], /^Out of time.*"d"/);
});
