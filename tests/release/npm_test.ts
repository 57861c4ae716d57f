// Installs the npm package outside the checkout, as a user would.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import npmPackage from "../../package.json" with { type: "json" };
import { pdf } from "../../scripts/sample_documents.ts";
import { HEAP_FLAG } from "../../src/base/program.ts";
import { VERSION } from "../../src/base/version.ts";
import { scenario } from "../support/scenario.ts";
import { PROJECT } from "../support/server.ts";
import { writeTree } from "../support/tree.ts";
import { startReview } from "../web/support.ts";
import { CAN_CUT_NETWORK, mustRun, run } from "./support.ts";

const options = {
  files: { "a.txt": "one\n", "b.py": "def greet():\n    pass\n", "c.pdf": pdf([["An invoice"]]) },
  start: false,
  posix: "a command that is not a batch file",
  ignore: run(["npm", "--version"]).status !== 0,
};

/** Deno's own install script is not needed. */
const QUICK = ["--prefer-offline", "--no-audit", "--no-fund", "--ignore-scripts"];

/** It calls the handlers itself, so it needs no SDK. An edit and an outline load lazy chunks and a grammar. */
const LIBRARY_HOST = `
  import { registerTools } from "fencefs";
  const handlers = {};
  const server = { registerTool: (name, _definition, handler) => handlers[name] = handler };
  const files = registerTools(server, { roots: [Deno.args[0]], backupDir: Deno.args[1] });
  const call = (name, args) => handlers[name](args, { requestId: 1, signal: new AbortController().signal });
  console.log((await call("edit_file", { path: "a.txt", old_text: "one", new_text: "two" })).content[0].text);
  console.log((await call("read_file", { path: "b.py", mode: "outline" })).content[0].text);
  await files.close();`;

/** What a fresh clone would give npm. */
function copyProject(t) {
  const copy = path.join(t.base, "project");
  for (const name of [...npmPackage.files.filter((name) => name !== "dist"), "package.json", ".gitignore"]) {
    fs.cpSync(path.join(PROJECT, name), path.join(copy, name), { recursive: true });
  }
  return copy;
}

/** Gives the tarball, with a fresh bundle in it. */
function pack(t) {
  const project = copyProject(t);
  mustRun([Deno.execPath(), "run", "-A", `${PROJECT}scripts/bundle.ts`, path.join(project, "dist")]);
  const [{ filename }] = JSON.parse(mustRun(["npm", "pack", "--json"], { cwd: project }));
  return path.join(project, filename);
}

/** Gives the installed command. */
function install(t, source) {
  const prefix = path.join(t.base, "prefix");
  mustRun(["npm", "install", "--global", "--prefix", prefix, ...QUICK, source], { cwd: t.base });
  return path.join(prefix, "bin", "fencefs");
}

async function tryOut(t, command, env) {
  const call = (name) =>
    run([...command, "call", "read_file", `path=${name}`, `--backup-dir=${t.store}`], { cwd: t.root, env });
  const { stdout, stderr } = call("a.txt");
  assert.match(stdout, /one/, stderr);
  assert.equal(call("missing.txt").status, 1);
  await t.start({ command, env });
  await t.ok("write_file", { path: "a.txt", content: "two\n" });
  t.holds("a.txt", "two\n");
  assert.match((await t.ok("read_file", { path: "c.pdf" })).text, /An invoice/);
}

async function openPage(t, command) {
  await using review = await startReview(t, ["--no-open"], {}, [command]);
  assert.match(await (await fetch(`${review.address}page.js`)).text(), /No changes yet/);
}

Deno.test("package.json has the program's version, this Deno, and no scripts", () => {
  assert.equal(npmPackage.version, VERSION);
  assert.deepEqual(npmPackage.optionalDependencies, { deno: Deno.version.deno });
  assert.equal(npmPackage.scripts, undefined);
});

Deno.test("the npm command and the start task give V8 the same flag as the binary", () => {
  for (const file of ["bin/fencefs.js", "deno.json"]) {
    assert.deepEqual(fs.readFileSync(`${PROJECT}${file}`, "utf8").match(/--v8-flags=[^\s"]+/g), [HEAP_FLAG], file);
  }
});

scenario("the packed tarball works with an empty Deno cache (needs npm)", options, async (t) => {
  const command = install(t, pack(t));
  // With only Node on PATH, the Deno that runs is the package's own.
  const env = { DENO_DIR: path.join(t.base, "empty-cache"), PATH: path.join(t.base, "path") };
  fs.mkdirSync(env.PATH);
  fs.symlinkSync(mustRun(["node", "-p", "process.execPath"]).trim(), path.join(env.PATH, "node"));
  const offline = CAN_CUT_NETWORK ? [mustRun(["sh", "-c", "command -v unshare"]).trim(), "-n"] : [];
  if (!CAN_CUT_NETWORK) console.log("The network stays on: cutting it needs the right to run `unshare -n`.");
  await tryOut(t, [...offline, command], env);
  assert.match((await t.ok("read_file", { path: "b.py", mode: "outline" })).text, /greet/);
  await openPage(t, command);
  assert.deepEqual(fs.readdirSync(env.DENO_DIR, { recursive: true }).filter((name) => name.startsWith("npm/")), []);
});

scenario("the packed tarball gives registerTools under the package's name (needs npm)", options, (t) => {
  const host = path.join(t.base, "host");
  writeTree(host, { "package.json": '{"type":"module"}', "main.js": LIBRARY_HOST });
  mustRun(["npm", "install", ...QUICK, "--omit=optional", pack(t)], { cwd: host });
  const deno = [Deno.execPath(), "run", "-A", "--unstable-worker-options"];
  assert.match(mustRun([...deno, "main.js", t.root, t.store], { cwd: host }), /greet/);
  t.holds("a.txt", "two\n");
});

scenario("an install from a git URL runs the source (needs npm)", options, async (t) => {
  const cwd = copyProject(t);
  mustRun(["git", "init", "--quiet"], { cwd });
  mustRun(["git", "add", "."], { cwd });
  mustRun(["git", "-c", "user.name=test", "-c", "user.email=test@example.invalid", "commit", "-m", "Add"], { cwd });
  const command = install(t, `git+file://${cwd}`);
  await tryOut(t, [command]);
  await openPage(t, command);
});
