import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import fs from "node:fs";
import path from "node:path";
import { denoCache } from "../../src/broker/assets/deno_cache.ts";
import { judgeProbe } from "../../src/cli/doctor/fences.ts";
import { landlockAbi, MINIMUM_ABI } from "../../src/fence/landlock.ts";
import { currentMachine } from "../../src/fence/machine.ts";
import { NO_TERMINAL, runOnTerminal, runProgram } from "../support/program.ts";
import { scenario } from "../support/scenario.ts";
import { serverBinary } from "../support/server.ts";
import { writeTree } from "../support/tree.ts";

const options = { start: false, files: { "a.txt": "a\n" } };
const NO_LANDLOCK = Deno.build.os !== "linux" || landlockAbi() < MINIMUM_ABI;

function doctor(t, args = [], env = {}) {
  const words = ["doctor", "--json", `--backup-dir=${t.store}`, t.root, ...args];
  const { status, stdout, stderr } = runProgram(words, { env: { ...Deno.env.toObject(), ...env } });
  assert.ok(stdout, stderr);
  const { ok, checks } = JSON.parse(stdout);
  assert.equal(status, ok ? 0 : 1);
  return { ok, ...Object.fromEntries(checks.map(({ name, state, detail }) => [name, `${state}: ${detail}`])) };
}

scenario("doctor proves the fences, and leaves nothing in the roots or the temporary folder", options, (t) => {
  const report = doctor(t, [`--backup-dir=${t.at("store")}`, `--log-dir=${t.at("logs")}`], { TMPDIR: t.outside });
  assert.ok(report.ok);
  assert.match(report["path policy"], /^ok: .*NOT_ALLOWED/);
  assert.match(report.deno, /^ok: .*NotCapable/);
  assert.match(report.landlock, NO_LANDLOCK ? /^off: / : /^ok: .*PermissionDenied/);
  assert.match(report.network, /^ok: /);
  t.unchanged();
});

scenario("doctor names the form of the program, its runtime and its engine", options, (t) => {
  const { runtime } = doctor(t);
  if (serverBinary()) assert.match(runtime, /^ok: a compiled binary, on Deno \d\S+ with (V8 \d\S+|QuickJS)$/);
  else {assert.equal(
      runtime.replace(/^ok: the (source|bundle)/, ""),
      `, on Deno ${Deno.version.deno} with V8 ${Deno.version.v8}`,
    );}
});

scenario(
  "doctor proves the fences when TMPDIR is under /dev",
  { ...options, ignore: Deno.build.os !== "linux" },
  (t) => {
    const report = doctor(t, [], { TMPDIR: "/dev/shm" });
    assert.ok(report.ok, JSON.stringify(report));
  },
);

scenario("doctor does not make the default store inside a root", options, (t) => {
  const home = { HOME: t.root, XDG_STATE_HOME: t.root, USERPROFILE: t.root, LOCALAPPDATA: t.root };
  const env = { ...Deno.env.toObject(), DENO_DIR: denoCache(currentMachine()), ...home };
  const { checks } = JSON.parse(runProgram(["doctor", "--json", t.root], { env }).stdout);
  const { state, detail } = checks.find(({ name }) => name === "store");
  assert.ok(state === "ok" && detail.startsWith(t.root), detail);
  t.unchanged();
});

scenario("a --log-dir that would stop the start is broken", options, (t) => {
  assert.match(doctor(t, [`--log-dir=${t.at("logs")}`]).log, /^ok: .*logs: writable/);
  assert.match(doctor(t, [`--log-dir=${t.root}`]).log, /^broken: .*would hide the root/);
  assert.match(doctor(t, [`--log-dir=${t.at("a.txt/logs")}`]).log, /^broken: .*not a folder/);
  t.unchanged();
});

scenario("without Landlock the link is followed", { ...options, ignore: Deno.build.os !== "linux" }, (t) => {
  assert.match(doctor(t, ["--landlock=off"]).landlock, /^off: --landlock=off was given; .* was not refused/);
});

// Deno refuses /dev/shm to a scoped thread, as it does Windows shares.
scenario(
  "an unscoped core fails Deno's probe",
  { ...options, posix: "/dev/shm", ignore: !fs.existsSync("/dev/shm") },
  (t) => {
    const shared = fs.mkdtempSync("/dev/shm/fencefs-test-");
    try {
      const report = doctor(t, ["--landlock=off", shared]);
      assert.match(report.deno, /^off: .* was not refused/);
      assert.match(report.network, /^off: /);
      assert.match(report["path policy"], /^ok: /);
    } finally {
      fs.rmSync(shared, { recursive: true });
    }
  },
);

Deno.test("a fence that should hold is broken unless it gives its own refusal", () => {
  const probe = { direct: "NotFound", linkTried: true, network: true };
  assert.deepEqual(judgeProbe(probe, { workers: true }, false).map(({ state }) => state), Array(4).fill("broken"));
});

scenario("a missing root and a store of a newer format are broken", options, (t) => {
  const header = Buffer.alloc(100);
  header.write("SQLite format 3");
  header.writeInt32BE(99, 60);
  writeTree(t.store, { "journal.db": header });
  const report = doctor(t, [t.at("absent")]);
  assert.equal(report.ok, false);
  assert.match(report.root, /^broken: .*does not exist/);
  assert.match(report.store, /^broken: .*format 99/);
});

scenario("the format of a store in use is shown", {}, async (t) => {
  await t.ok("write_file", { path: "a.txt", content: "a" });
  assert.match(doctor(t).store, /^ok: .*writable, format \d+, on the workspace's disk/);
});

scenario(
  "programs are run from PATH, but not from a root",
  { ...options, ignore: Deno.build.os === "windows" },
  (t) => {
    const bin = path.join(t.base, "bin");
    fs.mkdirSync(bin);
    for (const file of [`${bin}/git`, t.at("gh")]) fs.writeFileSync(file, "#!/bin/sh\necho v 9.8.7\n", { mode: 0o755 });
    const report = doctor(t, [], { PATH: `${bin}:${t.root}` });
    assert.equal(report.git, `ok: 9.8.7 at ${bin}/git`);
    assert.match(report.gh, /^off: not on PATH.*cli\.github\.com/);
  },
);

scenario("a terminal gets colour unless NO_COLOR is set", { ...options, ignore: NO_TERMINAL }, (t) => {
  const { stdout } = runOnTerminal(["doctor", `--backup-dir=${t.store}`, t.root], "");
  assert.match(stdout, /Nothing is broken\./);
  assert.equal(stdout.includes("\x1b[32m"), !Deno.noColor);
});
