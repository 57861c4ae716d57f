// With FENCEFS_TEST_JAILED_BINARY set this compiles a jailed binary, which takes Deno's base runtime. Otherwise it runs
// the bundle under the same flags.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { permissionFlags, planJail } from "../../scripts/release/jail.ts";
import { OUTSIDE_TEXT, scenario } from "../support/scenario.ts";
import { serverCommand } from "../support/server.ts";
import { writeTree } from "../support/tree.ts";
import { BUNDLE, COMPILE, mustRun, run } from "./support.ts";

const COMPILES = Boolean(Deno.env.get("FENCEFS_TEST_JAILED_BINARY"));
const files = { "work/a.js": "function one() {}\n" };

/** Builds a program that is jailed in the scene's root and store, and gives its command. */
function buildJailed(t) {
  const out = path.join(t.base, "out");
  if (COMPILES) {
    mustRun([...COMPILE, "--out", out, "--jail", t.root, "--backup-dir", t.store]);
    return [path.join(out, `fencefs-jailed-${Deno.build.target}`)];
  }
  mustRun([...BUNDLE, out]);
  const jail = planJail({ folders: [t.root], store: t.store }, [Deno.build.target], t.base);
  // A binary can read the files inside it.
  const flags = [...permissionFlags(jail), `--allow-read=${out}`, "--no-prompt", "--unstable-worker-options"];
  return [Deno.execPath(), "run", "--no-config", ...flags, path.join(out, "fencefs.js")];
}

async function worksInside(t, command) {
  await t.start({ command, env: Deno.build.os === "linux" ? { TMPDIR: "/dev/shm" } : {} });
  assert.match((await t.ok("read_file", { path: "work/a.js", mode: "outline" })).data.content, /function one/);
  await t.ok("edit_file", { path: "work/a.js", old_text: "one", new_text: "two" });
  const { data } = await t.ok("search_files", { pattern: "two", include_content: true });
  assert.deepEqual(data.matches.map((match) => match.path), ["work/a.js"]);
  mustRun([...command, "undo", `--backup-dir=${t.store}`], { cwd: t.root });
  t.unchanged();
}

async function outlivesItsStartingFolder(t, command) {
  await t.start({ command, cwd: t.at("work"), roots: ["."] });
  await t.ok("read_file", { path: "a.js" });
  fs.rmSync(t.at("work"), { recursive: true });
  writeTree(t.root, { "work/b.txt": "new\n" });
  assert.equal((await t.ok("read_file", { path: "b.txt" })).data.content, "new\n");
}

function reportsItsFences(t, command) {
  const { checks } = JSON.parse(mustRun([...command, "doctor", "--json", `--backup-dir=${t.store}`, t.root]));
  const found = (wanted) => checks.find(({ name }) => name === wanted);
  assert.match(found("runtime").detail, COMPILES ? /^a jailed binary/ : /^the bundle/);
  const states = ["path policy", "deno", "network", "landlock", "git", "ripgrep"].map((name) => found(name).state);
  assert.deepEqual(states, ["ok", "ok", "ok", "off", "off", "off"]);
}

/** The scenario itself fails if anything outside was written. */
function cannotBeWidened(t, command) {
  const call = (program, args, env) =>
    run([...program, "call", ...args, `--backup-dir=${t.store}`], { cwd: t.outside, env });
  const read = ["read_file", `path=${t.outside}/private.txt`];
  const write = ["write_file", `path=${t.outside}/new.txt`, "content=new"];
  assert.ok(call(serverCommand(), [...read, `--root=${t.outside}`]).stdout.includes(OUTSIDE_TEXT));

  const link = t.at("link");
  fs.symlinkSync(t.outside, link);
  const roots = [`--root=${t.outside}`, `--allowed-paths=${t.base}`, "--root=/", `--root=${link}`];
  const denoFlags = ["-A", `--allow-read=${t.outside}`];
  for (const flag of [...roots, ...denoFlags]) {
    for (const args of [read, write]) {
      const { status, stdout } = call(command, [...args, flag]);
      assert.ok(status > 0 && !stdout.includes(OUTSIDE_TEXT), `${args[0]} ${flag}`);
    }
  }

  // A binary may read its embedded files, which appear in a folder of this name under TMPDIR.
  const embedded = path.join(t.base, `deno-compile-${path.basename(command[0])}`);
  writeTree(embedded, { "private.txt": OUTSIDE_TEXT });
  const homes = COMPILES ? { HOME: t.outside, DENO_DIR: t.outside, XDG_DATA_HOME: t.outside } : {};
  const env = { ...homes, TMPDIR: t.base, XDG_STATE_HOME: t.outside, NODE_OPTIONS: "--allow-fs-read=*" };
  for (const folder of [t.outside, embedded]) {
    const { status, stdout } = call(command, ["read_file", "path=private.txt", `--root=${folder}`], env);
    assert.ok(status > 0 && !stdout.includes(OUTSIDE_TEXT), folder);
  }

  for (const flag of [`--backup-dir=${t.outside}`, `--log-dir=${t.outside}`]) {
    const args = ["write_file", "path=new.txt", "content=new", `--root=${t.root}`, `--backup-dir=${t.store}`, flag];
    const { status, stdout, stderr } = run([...command, "call", ...args]);
    assert.ok(status > 0, flag);
    assert.match(stdout + stderr, /does not cover/);
  }
}

// One scenario, so that the program is built once.
scenario("a jailed program works in its folders, and no argument or variable widens it", {
  files,
  start: false,
  posix: "POSIX paths",
}, async (t) => {
  const command = buildJailed(t);
  await worksInside(t, command);
  await outlivesItsStartingFolder(t, command);
  reportsItsFences(t, command);
  cannotBeWidened(t, command);
});
