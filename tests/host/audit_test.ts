import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { namedPaths } from "../../src/host/audit/named_paths.ts";
import { runProgram } from "../support/program.ts";
import { scenario } from "../support/scenario.ts";

const options = { start: false, files: { "a.txt": "classified one\n", "b/c.txt": "c\n" } };
const logsOf = (t) => path.join(t.base, "logs");
const logText = (folder, name = "operations.jsonl") => fs.readFileSync(path.join(folder, name), "utf8");
const entries = (...where) => logText(...where).split("\n").filter(Boolean).map((line) => JSON.parse(line));
const startLogging = (t, flags = [], more = {}) => t.start({ flags: [`--log-dir=${logsOf(t)}`, ...flags], ...more });

scenario("each call leaves one line with its paths and outcome, and no content", options, async (t) => {
  await startLogging(t);
  await t.ok("read_file", { file_path: "a.txt" });
  await t.refused("edit_file", { path: "a.txt", old_text: "classified two", new_text: "classified" }, "NO_MATCH");
  const patch = "--- a/a.txt\n+++ b/a.txt\n@@ -1 +1 @@\n-classified one\n+classified 1\n";
  const { data } = await t.ok("apply_patch", { path: ".", patch });
  await t.ok("backup", { action: "undo_last" });
  await t.ok("search_files", { pattern: "classified", include_content: true });
  await t.call("write_file", { path: "classified\ntext", content: "a.txt", action: "classified text" });

  const [read, edit, patched, undo, ...rest] = entries(logsOf(t));
  assert.equal(rest.length, 2);
  assert.deepEqual([read.tool, read.paths, read.outcome], ["read_file", ["a.txt"], "ok"]);
  assert.ok(Date.parse(read.time) > 0 && read.duration_ms >= 0);
  assert.deepEqual([edit.outcome, edit.code], ["error", "NO_MATCH"]);
  assert.deepEqual([patched.outcome, patched.backup_id], ["applied", data.backup_id]);
  assert.ok(patched.paths.includes("a.txt"));
  assert.deepEqual([undo.action, undo.paths], ["undo_last", ["a.txt"]]);
  assert.doesNotMatch(logText(logsOf(t)), /classified/);
  if (Deno.build.os !== "windows") assert.equal(fs.statSync(`${logsOf(t)}/operations.jsonl`).mode & 0o777, 0o600);
});

Deno.test("paths are found in batches, JSON strings and patches, but not in content", () => {
  const operations = [{ source: "a", destination: "b" }, { path: "c", content: '{"path":"no"}' }];
  assert.deepEqual(namedPaths({ request_json: JSON.stringify({ operations }) }), ["a", "b", "c"]);
  assert.deepEqual(namedPaths({ paths: '["a","b"]', content: { path: "no" } }), ["a", "b"]);
  assert.deepEqual(namedPaths({ patch: "*** Begin Patch\n*** Add File: d\n+path\n*** End Patch\n" }), ["d"]);
});

scenario("a line holds a bounded number of paths", options, async (t) => {
  await startLogging(t);
  await t.call("get_file_info", { paths: Array.from({ length: 130 }, (_, n) => `f${n}`) });
  const [{ paths, more_paths }] = entries(logsOf(t));
  assert.deepEqual([paths.length, more_paths], [100, 30]);
});

scenario("the call command is logged, with its backup id even under --output=text", options, (t) => {
  const flags = [`--root=${t.root}`, `--backup-dir=${t.store}`, `--log-dir=${logsOf(t)}`, "--output=text"];
  const { stdout } = runProgram(["call", "write_file", "path=n.txt", "content=x", ...flags]);
  const [{ paths, backup_id }] = entries(logsOf(t));
  assert.deepEqual(paths, ["n.txt"]);
  assert.ok(backup_id && stdout.includes(backup_id), stdout);
});

scenario("a log folder inside a root is hidden", options, async (t) => {
  await t.start({ flags: [`--log-dir=${t.at("b/logs")}`] });
  assert.doesNotMatch((await t.ok("list_directory", { path: "b" })).text, /logs/);
  const file = "b/logs/operations.jsonl";
  assert.equal((await t.call("read_file", { path: file })).error.code, "NOT_FOUND");
  assert.ok((await t.call("write_file", { path: file, content: "" })).error);
  assert.equal((await t.call("delete_file", { path: "b" })).error.code, "NOT_ALLOWED");
  assert.equal(entries(t.at("b/logs")).length, 4);
});

scenario("two servers lose no line across a rotation, and the oldest file goes", options, async (t) => {
  const servers = [await startLogging(t), await startLogging(t)];
  for (const age of [1, 2, 3]) fs.writeFileSync(`${logsOf(t)}/operations.${age}.jsonl`, `${age}`);
  fs.writeFileSync(`${logsOf(t)}/operations.jsonl`, `${" ".repeat(10 * 1024 ** 2 - 2000)}{}\n`);
  await Promise.all(Array.from({ length: 60 }, (_, n) => servers[n % 2].ok("read_file", { path: "a.txt" })));
  const [old, fresh] = [entries(logsOf(t), "operations.1.jsonl").slice(1), entries(logsOf(t))];
  assert.ok(old.length > 0 && fresh.length > 0);
  assert.equal(old.length + fresh.length, 60);
  assert.deepEqual([2, 3].map((age) => logText(logsOf(t), `operations.${age}.jsonl`)), ["1", "2"]);
  assert.ok(!fs.existsSync(`${logsOf(t)}/operations.4.jsonl`));
});

scenario("a log folder that cannot be used stops the start with one line", options, (t) => {
  for (const folder of [t.at("a.txt/logs"), t.root]) {
    const { status, stderr } = runProgram([`--backup-dir=${t.store}`, `--log-dir=${folder}`, t.root]);
    assert.equal(status, 2);
    assert.match(stderr, /^fencefs: error: --log-dir: .*Name another folder\.\n$/);
  }
  t.unchanged();
});

scenario("a change of roots ends an open approval, and later calls go on and are logged", options, async (t) => {
  let root = t.root;
  const [asked, answer] = [Promise.withResolvers(), Promise.withResolvers()];
  const server = await startLogging(t, ["--confirm=writes"], {
    roots: [],
    listRoots: () => ({ roots: [{ uri: pathToFileURL(root).href }] }),
    elicit: () => (asked.resolve(), answer.promise),
  });
  const waiting = t.call("write_file", { path: "b/new.txt", content: "x" });
  await asked.promise;
  root = t.at("b");
  await server.client.sendRootsListChanged();
  await t.ok("read_file", { path: "c.txt" });
  const { error } = await waiting;
  assert.deepEqual([error.code, error.retryable], ["CONFLICT", true]);

  answer.resolve({ action: "accept", content: {} });
  await t.ok("write_file", { path: "later.txt", content: "x" });
  assert.ok(!t.exists("b/new.txt"), "a late yes must not count");
  // The read and the refusal end at about the same time.
  const [first, second, ...later] = entries(logsOf(t)).map(({ outcome }) => outcome);
  assert.deepEqual([...[first, second].sort(), ...later], ["error", "ok", "applied"]);
});
