// What the server inherits from the program that starts it: a working folder, a temp folder and limits.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { FILES_WITHOUT_RIPGREP } from "../../src/search/content/candidates.ts";
import { scenario } from "../support/scenario.ts";
import { PROJECT, serverCommand } from "../support/server.ts";
import { writeTree } from "../support/tree.ts";

const options = { files: { "a.js": "function one() {}\n" }, start: false };
const linux = { ...options, ignore: Deno.build.os !== "linux" };
const softLimitIn = (limits) => Number(/Max open files +(\d+)/.exec(limits)[1]);

scenario("a server works on after the folder that it started in is deleted and made again", options, async (t) => {
  await t.start({ cwd: t.root, roots: ["."], store: "../store" });
  await t.ok("write_file", { path: "a.txt", content: "first\n" });
  fs.rmSync(t.root, { recursive: true });
  writeTree(t.root, { "b.txt": "second\n" });
  await t.ok("edit_file", { path: "b.txt", old_text: "second", new_text: "third" });
  t.holds("b.txt", "third\n");
  assert.ok(fs.existsSync(path.join(t.store, "journal.db")));
});

scenario("grammars and ripgrep load, inside the fences, when TMPDIR is under /dev", linux, async (t) => {
  const hay = Array.from({ length: FILES_WITHOUT_RIPGREP + 1 }, (_, index) => [`hay/${index}.txt`, "hay\n"]);
  t.write(Object.fromEntries(hay));
  await t.start({ env: { TMPDIR: "/dev/shm" } });
  assert.match((await t.ok("read_file", { path: "a.js", mode: "outline" })).data.content, /function one/);
  await t.ok("search_files", { pattern: "needle", include_content: true });
  assert.ok(fs.readdirSync(t.store).some((name) => name.endsWith("-rg")));
  assert.equal((await t.ok("security_policy")).data.fences.deno_permissions, true);
});

scenario("the server keeps no code in the temp folder", options, async (t) => {
  const temp = path.join(t.base, "temp");
  fs.mkdirSync(temp);
  // Landlock would hide the attempt.
  await t.start({ env: { TMPDIR: temp, TEMP: temp, TMP: temp }, flags: ["--landlock=off"] });
  await t.ok("read_file", { path: "a.js" });
  await t.server.close();
  assert.deepEqual(fs.readdirSync(temp), []);
});

scenario("a server started with a low limit on open files raises it", linux, async (t) => {
  await t.start({ command: ["prlimit", "--nofile=256:2000", ...serverCommand()] });
  assert.equal(softLimitIn(fs.readFileSync(`/proc/${t.server.transport.pid}/limits`, "utf8")), 2000);
});

// `deno run` raises the limit by itself, so the script lowers it again first.
Deno.test("the limit on open files is raised up to the hard one, and never lowered", { ignore: linux.ignore }, () => {
  const raised = (limits) => {
    const script = `
      import { raiseOpenFileLimit } from "./src/fence/open_files.ts";
      new Deno.Command("prlimit", { args: ["--pid=" + Deno.pid, "--nofile=${limits}"] }).outputSync();
      raiseOpenFileLimit();
      console.log(Deno.readTextFileSync("/proc/self/limits"));`;
    return softLimitIn(spawnSync(Deno.execPath(), ["eval", script], { cwd: PROJECT, encoding: "utf8" }).stdout);
  };
  assert.equal(raised("256:2000"), 2000);
  const inherited = softLimitIn(fs.readFileSync("/proc/self/limits", "utf8"));
  assert.equal(raised(`${inherited}:`), inherited);
});
