// Nothing that the tools can write makes git run a program or leave the roots.
import assert from "node:assert/strict";
import fs from "node:fs";
import { OUTSIDE_TEXT } from "../../support/scenario.ts";
import { link } from "../../support/tree.ts";
import { gitScenario } from "./repository.ts";

const posix = "it plants shell scripts";
const ran = (t) => fs.existsSync(`${t.base}/ran`);

/** A script that leaves a mark beside the root. It uses only built-ins, as the server's PATH may hold just git. */
function plant(t, name = "planted.sh") {
  t.write({ [name]: `#!/bin/sh\n: > '${t.base}/ran'\n` });
  fs.chmodSync(t.at(name), 0o755);
  return t.at(name);
}

/** Each action in turn, whatever it answers. Resolves to all that was said. */
async function everyAction(t, path = ".") {
  const calls = [
    { action: "status" },
    { action: "diff", output: "full" },
    { action: "add", paths: ["."] },
    { action: "diff", staged: true, output: "full" },
    { action: "commit", message: "x" },
    { action: "commit", message: "nothing" },
    { action: "show", output: "full" },
    { action: "log" },
    { action: "branch", name: "b", rev: "HEAD~1", checkout: true },
    { action: "restore", paths: ["."], rev: "main", force: true },
    { action: "restore", paths: ["."], staged: true, force: true },
  ];
  let said = "";
  for (const call of calls) said += (await t.call("git", { path, ...call })).text;
  return said;
}

for (const key of ["core.fsmonitor", "diff.external", "diff.x.command", "diff.x.textconv", "filter.x.clean"]) {
  gitScenario(`a script that ${key} names is not run`, { posix }, async (t) => {
    t.git("config", key, plant(t));
    t.write({ ".gitattributes": "a.txt diff=x filter=x\n", "a.txt": "2\n" });
    await everyAction(t);
    assert.ok(!ran(t));
    t.write({ "a.txt": "3\n" });
    t.git("diff");
    assert.ok(ran(t), "the real git does not run it either");
  });
}

gitScenario("a file that needs a filter is not stored without it", { posix }, async (t) => {
  t.git("config", "filter.crypt.clean", 'read -r line; echo "sealed $line"');
  t.write({ ".gitattributes": "a.txt filter=crypt\n", "a.txt": "2\n" });
  await t.toolRefused("add", { update: true }, "NOT_ALLOWED");
  await t.restart({ flags: ["--git-hooks"] });
  await t.tool("add", { update: true });
  assert.equal(t.git("show", ":a.txt"), "sealed 2\n");
});

gitScenario("hooks are skipped and named, unless the owner allows them", { posix }, async (t) => {
  for (const hook of ["pre-commit", "post-index-change", "post-checkout", "reference-transaction"]) {
    plant(t, `hooks/${hook}`);
  }
  t.git("config", "core.hooksPath", "hooks");
  assert.match(await everyAction(t), /Hooks skipped: pre-commit\./);
  assert.ok(!ran(t));
  await t.restart({ flags: ["--git-hooks"] });
  await everyAction(t);
  assert.ok(ran(t));
});

const bareRepository = (t, folder) => ({
  [`${folder}/HEAD`]: "ref: refs/heads/main\n",
  [`${folder}/objects/keep`]: "",
  [`${folder}/refs/keep`]: "",
  [`${folder}/config`]: `[core]\nrepositoryformatversion = 0\nbare = false\nworktree = ${t.outside}\nfsmonitor = ${
    plant(t)
  }\n`,
});

gitScenario("a planted bare repository is only a folder, also behind a .git file", { posix }, async (t) => {
  t.write(bareRepository(t, "fake"));
  assert.equal((await t.tool("status", { path: "fake" })).repository, ".");
  t.write({ "pointer/.git": "gitdir: ../fake\n" });
  await t.toolRefused("status", { path: "pointer" }, "NOT_ALLOWED");
  assert.ok(!(await everyAction(t, "fake") + await everyAction(t, "pointer")).includes("private.txt"));
  assert.ok(!ran(t));
});

gitScenario("a submodule whose git folder can be written is never entered", { posix }, async (t) => {
  t.git("clone", "--separate-git-dir", t.at("data"), ".", "sub");
  t.write({ ".gitignore": "data/\n" });
  t.commitAll();
  t.git("-C", "sub", "config", "filter.x.clean", plant(t));
  t.write({ "sub/.gitattributes": "* filter=x\n", "sub/a.txt": "2\n" });
  await everyAction(t);
  assert.ok(!ran(t));
  t.git("switch", "--force", "--quiet", "main");
  t.git("status");
  assert.ok(ran(t), "the real git does not run it either");
});

gitScenario("config that the tools can write may only be harmless", { posix }, async (t) => {
  t.git("config", "include.path", "../shared.config");
  t.write({ "shared.config": "[user]\nname = Someone\n" });
  await t.tool("status");
  t.write({ "shared.config": `[gpg]\nprogram = ${plant(t)}\n[commit]\ngpgSign = true\n`, "a.txt": "2\n" });
  await t.toolRefused("status", {}, "NOT_ALLOWED");
  t.git("config", "--unset", "include.path");
  await t.restart({ env: { GIT_CONFIG_GLOBAL: t.at("shared.config") } });
  await t.toolRefused("status", {}, "NOT_ALLOWED");
  await t.restart();
  t.git("config", "gpg.program", "./planted.sh");
  t.git("config", "commit.gpgSign", "true");
  await t.tool("add", { update: true });
  await t.toolRefused("commit", { message: "x" }, "NOT_ALLOWED");
  assert.ok(!ran(t));
});

gitScenario("a git planted on the PATH is passed over", { posix }, async (t) => {
  plant(t, "bin/git");
  await t.restart({ env: { PATH: `${t.at("bin")}:${Deno.env.get("PATH")}` } });
  await t.tool("status");
  assert.ok(!ran(t));
});

gitScenario("git is not led out by a link", { files: { "d/private.txt": "inside\n" }, posix }, async (t) => {
  fs.rmSync(t.at("d"), { recursive: true });
  t.write({ d: link("../outside"), l: link("../outside/private.txt") });
  await t.toolRefused("restore", { paths: ["."], force: true }, "NOT_ALLOWED");
  await t.toolRefused("diff", { paths: ["l", `${t.outside}/private.txt`] }, "NOT_ALLOWED");
  assert.ok(!(await everyAction(t)).includes(OUTSIDE_TEXT.trim()));
  assert.ok(!t.git("log", "--all", "--patch").includes(OUTSIDE_TEXT.trim()));
});

gitScenario(
  "secrets stay out of diff, show, log and add",
  { files: { ".env": "s3cr3t one\n", "a.txt": "1\n" } },
  async (t) => {
    t.write({ ".env": "s3cr3t two\n", "new/key.pem": "s3cr3t three\n", "a.txt": "2\n" });
    assert.match((await t.tool("add", { paths: ["."] })).note, /Left out as secret: \.env, new\/key\.pem/);
    assert.equal(t.git("diff", "--cached", "--name-only"), "a.txt\n");
    await t.toolRefused("diff", { paths: [".env"] }, "SECRET_DENIED");
    t.commitAll();
    const said = JSON.stringify([
      await t.tool("show", { output: "full" }),
      await t.tool("diff", { rev: "HEAD~1", output: "full" }),
    ]);
    assert.match(said, /\+2/);
    assert.doesNotMatch(said + await everyAction(t), /s3cr3t/);
    t.holds(".env", "s3cr3t two\n");
  },
);
