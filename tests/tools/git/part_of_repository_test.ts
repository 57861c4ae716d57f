import assert from "node:assert/strict";
import fs from "node:fs";
import { gitScenario } from "./repository.ts";

const BODY = "one\ntwo\nthree\nfour\n";

gitScenario("in a folder of a repository, nothing outside it is shown or staged", {
  files: { "pkg/a.txt": "1\n", "pkg-other/b.txt": "ELSEWHERE\n", "pkg-other/moved.txt": BODY },
}, async (t) => {
  t.git("mv", "pkg-other/moved.txt", "pkg/in.txt");
  t.commitAll("bring in");
  t.write({ "pkg/a.txt": "1\nMINE\n", "pkg/new.txt": "n\n", "pkg-other/b.txt": "ELSEWHERE too\n" });
  await t.restart({ roots: [t.at("pkg")] });
  for (
    const [action, args, wanted] of [
      ["status", {}, /^## main\n M a.txt\n\?\? new.txt$/],
      ["diff", { output: "full" }, /--- a\/a.txt[^]*\+MINE/],
      ["diff", { rev: "HEAD~1..HEAD", output: "full" }, /new file[^]*b\/in.txt/],
      ["show", {}, /in.txt/],
      ["show", { rev: "HEAD~1", output: "full" }, /a.txt/],
      ["show", { rev: "HEAD~1", paths: ["a.txt"], output: "file" }, /^1$/],
      ["blame", { paths: ["in.txt"], start_line: 2, end_line: 2 }, /^[\da-f]{8} \d{4}-\d\d-\d\d Test 2: two$/],
      ["blame", { paths: ["a.txt"] }, /\nuncommitted 2: MINE$/],
      ["log", { paths: ["in.txt"] }, /^[^\n]*bring in$/],
      ["add", { paths: ["."] }, /^add a.txt\nadd new.txt$/],
    ]
  ) {
    const result = await t.tool(action, args);
    assert.match(result.output, wanted);
    assert.doesNotMatch(JSON.stringify(result), /other|moved|ELSEWHERE/);
  }
  await t.toolRefused("show", { paths: ["../pkg-other/b.txt"], output: "file" }, "NOT_ALLOWED");
  await t.toolRefused("branch", { name: "next", checkout: true }, "NOT_ALLOWED");

  t.git("add", "pkg-other");
  assert.doesNotMatch((await t.toolRefused("commit", { message: "both" }, "NOT_ALLOWED")).message, /pkg-other/);
  t.git("reset", "pkg-other");
  await t.tool("commit", { message: "mine" });
  assert.equal(t.git("show", "--name-only", "--format=").trim(), "pkg/a.txt\npkg/new.txt");
});

gitScenario("log follows a rename, and a .git file that is no worktree's is refused", {
  files: { "old.txt": BODY },
}, async (t) => {
  t.git("mv", "old.txt", "new.txt");
  t.commitAll("rename");
  assert.match((await t.tool("log", { paths: ["new.txt"] })).output, /^.* rename\n.* first$/);

  fs.mkdirSync(`${t.base}/copy`);
  fs.writeFileSync(`${t.base}/copy/.git`, `gitdir: ${t.root}/.git\n`);
  await t.restart({ roots: [`${t.base}/copy`] });
  await t.toolRefused("log", {}, "NOT_ALLOWED");
});

gitScenario("beside a rule, status, add and commit leave closed paths out", {
  files: { "a.txt": "1\n", "customers/old.csv": "1\n" },
  flags: ["--deny=customers/"],
}, async (t) => {
  t.write({ "a.txt": "2\n", "customers/old.csv": "2\n", "lib/customers/new.csv": "2\n", "lib/b.txt": "2\n" });
  assert.equal((await t.tool("status")).output, "## main\n M a.txt\n?? lib/");
  assert.doesNotMatch(JSON.stringify(await t.tool("add", { paths: ["."] })), /customers/);
  await t.tool("commit", { message: "open files" });
  assert.equal(t.git("show", "--name-only", "--format=").trim(), "a.txt\nlib/b.txt");
  assert.equal((await t.tool("status")).output, "## main");
  t.git("add", "customers");
  await t.toolRefused("commit", { message: "closed files" }, "NOT_ALLOWED");
  for (const action of ["diff", "show", "log", "blame", "restore"]) await t.toolRefused(action, {}, "NOT_ALLOWED");
});
