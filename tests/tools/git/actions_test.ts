import assert from "node:assert/strict";
import fs from "node:fs";
import { obstacle, titled } from "../../journal/crash/support/mounts.ts";
import { link, numberedLines } from "../../support/tree.ts";
import { gitScenario, NO_GIT } from "./repository.ts";

const ODD = "dé jà/[a] *.txt";

gitScenario("an empty repository is looked at, filled and committed", {
  files: { [ODD]: "1\n", "dé jà/a x.txt": "" },
  empty: true,
}, async (t) => {
  assert.match((await t.tool("status")).output, /No commits yet on main\n\?\? dé jà\//);
  assert.equal((await t.tool("log")).status, "empty");
  await t.toolRefused("commit", { message: "x" }, "VALIDATION");
  await t.tool("add", { paths: ["."] });
  await t.tool("restore", { paths: ["."], staged: true });
  assert.equal((await t.tool("add", { paths: [ODD] })).output, `add ${ODD}`);
  const message = "--amend $(touch x) `y`\n\n# not a comment\n";
  const { commit, risk } = await t.tool("commit", { message });
  assert.deepEqual([t.git("log", "--format=%H%n%B"), risk], [`${commit}\n${message}\n`, "low"]);
  assert.match((await t.tool("show", { output: "name-only" })).output, /not a comment\n+dé jà\/\[a\] \*\.txt$/);
});

gitScenario("init starts a repository once", { files: { "sub/a": "" } }, async (t) => {
  assert.equal((await t.tool("init", { path: "sub" })).repository, "sub");
  assert.equal(t.git("-C", "sub", "rev-parse", "--is-bare-repository", "--git-dir"), "false\n.git\n");
  await t.toolRefused("init", { path: "sub" }, "EXISTS");
});

gitScenario("diff, show and log take revisions and paths, and come in pages", {}, async (t) => {
  t.write({ "a.txt": "2\n", "b.txt": numberedLines(50) });
  t.commitAll("second");
  t.write({ "a.txt": "3\n" });
  assert.match((await t.tool("diff")).output, /a\.txt \| 2 \+-/);
  assert.match((await t.tool("diff", { path: "a.txt" })).output, /-2\n\+3$/);
  assert.equal((await t.tool("diff", { staged: true })).status, "empty");
  assert.equal((await t.tool("diff", { rev: "HEAD~1..HEAD", output: "name-only" })).output, "a.txt\nb.txt");
  assert.match((await t.tool("log", { paths: ["b.txt"] })).output, /^\w+ \S+ Test \(HEAD -> main\) second$/);
  assert.match((await t.tool("log", { rev: "HEAD~1", limit: 1 })).output, / first$/);
  const first = await t.tool("show", { output: "full", max_lines: 30 });
  const rest = await t.tool("show", { output: "full", offset: first.continuation.next_offset });
  assert.equal(`${first.output}\n${rest.output}`, (await t.tool("show", { output: "full" })).output);
  for (const rev of ["HEAD:a.txt", "HEAD^{tree}", "-p", "absent", "HEAD..--all"]) {
    await t.toolRefused("diff", { rev }, "VALIDATION");
  }
});

gitScenario("looking writes nothing in .git, even where only a file's time has changed", {
  files: { "a.txt": "1\n", "same.txt": "same\n", "same.bin": "\0\x01" },
}, async (t) => {
  t.git("config", "core.splitIndex", "true");
  t.git("update-index", "--split-index");
  t.write({ "a.txt": "2\n" });
  for (const name of ["same.txt", "same.bin"]) fs.utimesSync(t.at(name), 1e9, 1e9);
  const before = t.snapshot();
  await t.tool("restore", { paths: ["."], dry_run: true });
  await t.restart({ flags: ["--readonly"] });
  await t.tool("status");
  for (const more of [{}, { rev: "HEAD" }]) {
    assert.equal((await t.tool("diff", { output: "name-only", ...more })).output.trim(), "a.txt");
  }
  assert.deepEqual(t.snapshot(), before);
  assert.deepEqual(fs.readdirSync(t.store).filter((name) => name.startsWith("git-index")), []);
});

gitScenario("a branch that another worktree uses is a conflict", {}, async (t) => {
  t.git("worktree", "add", "-b", "busy", `${t.base}/linked`);
  await t.toolRefused("branch", { name: "busy", checkout: true }, "CONFLICT");
  await t.toolRefused("branch", { name: "busy", delete: true }, "CONFLICT");
});

const NOT_ROOT = obstacle("needs root", (folder) => fs.chownSync(folder, 12345, 12345));
gitScenario(titled("under sudo, git accepts the repository of the user who ran sudo", NOT_ROOT), {
  ignore: NO_GIT || Boolean(NOT_ROOT),
}, async (t) => {
  for (const folder of [".", ".git"]) fs.chownSync(t.at(folder), 12345, 12345);
  assert.match((await t.toolRefused("status", {}, "IO")).message, /dubious ownership/);
  await t.restart({ env: { SUDO_UID: "12345" } });
  assert.match((await t.tool("status")).output, /main/);
});

gitScenario("dry runs leave the repository as it is", {}, async (t) => {
  t.write({ "a.txt": "2\n", "b.txt": "" });
  t.git("add", "b.txt");
  const before = t.git("status", "--porcelain") + t.git("show-ref");
  const calls = [["add", { update: true }], ["commit", { message: "x" }], ["branch", { name: "b" }], ["restore", {
    paths: ["."],
  }]];
  for (const [action, more] of calls) {
    assert.equal((await t.tool(action, { ...more, dry_run: true })).status, "simulated");
  }
  assert.equal(t.git("status", "--porcelain") + t.git("show-ref"), before);
});

gitScenario("restore needs force to drop work, gives a checkout's bytes, and can be undone", {
  files: { "a.txt": "1\r\n", gone: "g", l: link("a.txt"), ".gitattributes": "*.txt text eol=crlf\n" },
}, async (t) => {
  fs.chmodSync(t.at("gone"), 0o755);
  t.commitAll();
  t.write({ "a.txt": "work\r\n" });
  for (const name of ["gone", "l"]) fs.rmSync(t.at(name));
  await t.toolRefused("restore", { paths: ["."] }, "CONFLICT");
  await t.tool("restore", { paths: ["gone", "l"] });
  await t.tool("restore", { paths: ["."], force: true });
  assert.deepEqual([t.git("status", "--porcelain"), t.read("a.txt")], ["", "1\r\n"]);
  await t.ok("backup", { action: "undo_last" });
  t.holds("a.txt", "work\r\n");
});

gitScenario("restore from a commit removes what that commit lacks", {}, async (t) => {
  t.write({ "a.txt": "2\n", "b.txt": "new" });
  t.commitAll();
  await t.tool("restore", { paths: ["."], rev: "HEAD~1" });
  assert.deepEqual([t.read("a.txt"), t.exists("b.txt")], ["1\n", false]);
});

gitScenario("restore needs force to replace what git does not track", {
  files: { "a.txt": "1\n", "b.txt": "b\n" },
}, async (t) => {
  t.git("rm", "a.txt");
  t.commitAll();
  fs.rmSync(t.at("b.txt"));
  t.write({ "a.txt": "untracked\n", "b.txt/inner": "untracked\n" });
  await t.toolRefused("restore", { paths: ["a.txt"], rev: "HEAD~1" }, "CONFLICT");
  await t.toolRefused("restore", { paths: ["b.txt"] }, "CONFLICT");
  await t.tool("restore", { paths: ["."], rev: "HEAD~1", force: true });
  assert.deepEqual([t.read("a.txt"), t.read("b.txt")], ["1\n", "b\n"]);
});

gitScenario("restore does not write through a link that took a folder's place", {
  files: { "d/a.txt": "of d\n", "e/a.txt": "of e\n" },
  posix: "it makes a link",
}, async (t) => {
  fs.rmSync(t.at("d"), { recursive: true });
  t.write({ d: link("e") });
  assert.match((await t.toolRefused("restore", { paths: ["."], force: true }, "CONFLICT")).message, /link/);
});

gitScenario("add and restore refuse a path that git cannot know, and do none of the rest", {}, async (t) => {
  t.write({ "a.txt": "2\n", "new.txt": "" });
  for (const [action, more] of [["add"], ["restore"], ["restore", { staged: true }], ["restore", { rev: "HEAD" }]]) {
    const { message } = await t.toolRefused(
      action,
      { paths: ["a.txt", "typo.txt"], force: true, ...more },
      "NOT_FOUND",
    );
    assert.match(message, /typo\.txt/);
    assert.doesNotMatch(message, /a\.txt|literal/);
  }
  await t.toolRefused("restore", { paths: ["new.txt"] }, "NOT_FOUND");
  fs.rmSync(t.at("a.txt"));
  assert.equal((await t.tool("add", { paths: ["a.txt"] })).output, "add a.txt");
  assert.equal((await t.tool("restore", { paths: ["a.txt"], staged: true })).output, "unstage a.txt");
});

gitScenario("branches are made, entered, listed and deleted", {}, async (t) => {
  await t.tool("branch", { name: "topic", checkout: true });
  t.write({ "a.txt": "2\n" });
  t.commitAll();
  await t.tool("branch", { name: "main", checkout: true });
  t.holds("a.txt", "1\n");
  await t.toolRefused("branch", { name: "topic" }, "EXISTS");
  for (const name of ["-f", "a..b", "@{-1}"]) await t.toolRefused("branch", { name }, "VALIDATION");
  assert.match((await t.tool("branch")).output, /^\* main \w+\n {2}topic \w+$/);
  assert.equal((await t.call("git", { action: "branch", name: "topic", delete: true })).error.code, "CONFLICT");
  await t.tool("branch", { name: "topic", delete: true, force: true });
  assert.equal(t.git("branch"), "* main\n");
});

gitScenario("a detached head can be committed on", {}, async (t) => {
  t.git("checkout", "--detach");
  t.write({ "a.txt": numberedLines(3000) });
  assert.match((await t.tool("status")).output, /no branch/);
  await t.tool("add", { update: true });
  const { output, risk } = await t.tool("commit", { message: "loose" });
  assert.deepEqual([output.split("\n")[0], risk], ["[detached HEAD] loose", "high"]);
});

gitScenario("a merge conflict is shown, resolved and committed", {}, async (t) => {
  for (const [args, text] of [[["-c", "topic"], "theirs\n"], [["main"], "ours\n"]]) {
    t.git("switch", ...args);
    t.write({ "a.txt": text });
    t.commitAll();
  }
  assert.throws(() => t.git("merge", "topic"));
  assert.match((await t.tool("status")).output, /UU a\.txt/);
  assert.match((await t.tool("diff", { output: "full" })).output, /<<<<<<</);
  for (const [action, more] of [["commit", { message: "x" }], ["restore", { paths: ["a.txt"], force: true }]]) {
    assert.equal((await t.call("git", { action, ...more })).error?.code, "CONFLICT");
  }
  await t.tool("restore", { paths: ["a.txt"], rev: "topic", force: true });
  await t.tool("add", { paths: ["a.txt"] });
  await t.tool("commit", { message: "merged" });
  assert.equal(t.git("log", "-1", "--format=%p").trim().split(" ").length, 2);
  assert.match((await t.tool("show", { output: "full" })).output, /-ours\n\+theirs/);
});

gitScenario(
  "a linked worktree works, and switches branches only when its main repository is a root too",
  {},
  async (t) => {
    const linked = `${t.base}/linked`;
    t.git("worktree", "add", linked);
    await t.restart({ roots: [linked] });
    fs.writeFileSync(`${linked}/a.txt`, "2\n");
    await t.tool("add", { update: true });
    await t.tool("commit", { message: "in the worktree" });
    assert.match(t.git("log", "-1", "linked"), /in the worktree/);
    await t.toolRefused("branch", { name: "other", checkout: true }, "NOT_ALLOWED");
    await t.restart({ roots: [linked, t.root] });
    assert.equal((await t.tool("status")).output, "## linked");
    await t.tool("branch", { name: "other", checkout: true });
  },
);

gitScenario("a submodule is a repository of its own, and an entry of its parent", {}, async (t) => {
  t.git("clone", ".", `${t.base}/library`);
  t.git("submodule", "add", `${t.base}/library`, "sub");
  t.commitAll();
  t.write({ "sub/a.txt": "2\n" });
  await t.tool("add", { path: "sub", update: true });
  await t.tool("commit", { path: "sub", message: "inner" });
  assert.equal((await t.tool("add", { update: true })).output, "add sub");
  assert.match((await t.tool("diff", { staged: true, output: "full" })).output, /\+Subproject commit/);
});

gitScenario(
  "a folder finds its repository, and a missing git is explained",
  { files: { "sub/a": "" } },
  async (t) => {
    assert.equal((await t.tool("status", { path: "sub" })).repository, ".");
    await t.restart({ env: { PATH: t.outside } });
    assert.match((await t.toolRefused("status", {}, "TOOL_UNAVAILABLE")).hint, /install/);
  },
);

gitScenario("the owner's limits hold for git", {}, async (t) => {
  t.write({ "a.txt": "2\n" });
  for (
    const [start, code] of [
      [{ flags: ["--readonly"] }, "READONLY"],
      [{ flags: ["--mutation-budget=0"] }, "BUDGET_EXCEEDED"],
      [{ flags: ["--confirm=writes"] }, "APPROVAL_REQUIRED"],
      [{ roots: [], flags: [`--read-root=${t.root}`] }, "NOT_ALLOWED"],
    ]
  ) {
    await t.restart(start);
    await t.tool("status");
    await t.toolRefused("add", { update: true }, code);
  }
  await t.restart({ flags: ["--deny=*.csv"] });
  await t.toolRefused("log", {}, "NOT_ALLOWED");
});
