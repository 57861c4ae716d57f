// Each commit's diff goes through apply_patch, and the tree must then be the one that git has.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { scenario } from "../../support/scenario.ts";
import { PROJECT } from "../../support/server.ts";
import { link, numberedLines, writeTree } from "../../support/tree.ts";
import { git, NO_GIT } from "./git.ts";

/** Modes and links need POSIX. */
const ignore = NO_GIT || Deno.build.os === "windows";
const OWN_COMMITS = Number(Deno.env.get("FENCEFS_REPLAY_COMMITS") ?? 12);
const EMPTY_TREE = "4b825dc642cb6eb9a060e54bf8d69288fbee4904";
const long = (word) => numberedLines(60, (n) => `${word} number ${n}`);

/** Null removes. A name that ends in * is executable. */
const HISTORY = [
  { "one": long("one"), "two": long("two"), "d/e/f": "deep\n", "empty": "", "run*": "#!/bin/sh\n", "to": link("one") },
  { "a b/c d.txt": "spaced\n", 'é "q".txt': "quoted", "crlf": "a\r\nb\r\n", "bom": "\ufeffa\nb\n", "b/b/x": "x\n" },
  { "one": long("two"), "two": long("one"), "run": "#!/bin/sh\n", "empty*": "" },
  { "two": null, "three": `${long("one")}more\n`, "copy": `first\n${long("two")}`, "to": link("d/e") },
  { "crlf": "a\nb\r\nc\r\n", "bom": "\ufeffz\nb\n", 'é "q".txt': "quoted\n-- \n", "a b/c d.txt": null, "empty": null },
  { "d": "was a folder\n", "run/inner": "was a file\n", "to": "was a link\n", "crlf": link("bom") },
  { "crlf": null, "moved link": link("bom"), "three": null, "three/é 3*": `${long("one")}more\n`, "b/b/x": "y\n" },
  { "moved link": null, "moved link/x": "was a link\n", "run": link("one"), "~/x": "tilde\n" },
];

function generateHistory(repository) {
  fs.mkdirSync(repository);
  git(repository, ["init"]);
  for (const changes of HISTORY) {
    for (const [key, content] of Object.entries(changes)) {
      const name = key.replace("*", "");
      const top = path.join(repository, name.split("/")[0]);
      const isBlocked = fs.lstatSync(top, { throwIfNoEntry: false })?.isDirectory() === false;
      fs.rmSync(isBlocked ? top : path.join(repository, name), { recursive: true, force: true });
      if (content !== null) writeTree(repository, { [name]: content });
      if (key !== name) fs.chmodSync(path.join(repository, name), 0o755);
    }
    git(repository, ["add", "-A"]);
    git(repository, ["commit", "-m", "Change things\n\n- a list\n+ more\n@@ not a hunk"]);
  }
  return git(repository, ["rev-list", "--reverse", "HEAD"]).trim().split("\n");
}

function assertTree(scene, repository, commit) {
  const listed = git(repository, ["ls-tree", "-rtz", commit]).split("\0").filter(Boolean)
    .map((entry) => entry.replace(/^040000 tree \w+/, "folder").replace(" blob ", " "));
  const found = Object.entries(scene.snapshot()).map(([name, entry]) => {
    const [, kind, mode, content] = /^(folder|link|file) (?:(?<=file )(\d+) )?(.*)$/s.exec(entry);
    if (kind === "folder") return `folder\t${name}`;
    const blob = createHash("sha1").update(`blob ${content.length}\0${content}`, "latin1").digest("hex");
    return `${kind === "link" ? 120000 : parseInt(mode, 8) & 0o100 ? 100755 : 100644} ${blob}\t${name}`;
  });
  assert.deepEqual(found.sort(), listed.sort());
}

async function replay(scene, repository, commits, options) {
  for (const [at, commit] of commits.entries()) {
    const patch = git(repository, ["diff", ...options, commits[at - 1] ?? EMPTY_TREE, commit]);
    if (patch) await scene.ok("apply_patch", { path: ".", patch });
    assertTree(scene, repository, commit);
  }
}

for (const options of [["--no-renames"], ["-B", "-M"], ["-C", "--find-copies-harder", "-U0"], ["--no-prefix"]]) {
  scenario(`a history replays from git diff ${options.join(" ")}, and undoes`, { ignore }, async (scene) => {
    const repository = path.join(scene.base, "repository");
    const commits = generateHistory(repository);
    await replay(scene, repository, commits, options);
    for (const commit of [EMPTY_TREE, ...commits].slice(0, -1).reverse()) {
      await scene.ok("backup", { action: "undo_last" });
      assertTree(scene, repository, commit);
    }
  });
}

scenario("a series of mails applies as one change", { ignore }, async (scene) => {
  const repository = path.join(scene.base, "repository");
  generateHistory(repository);
  await scene.ok("apply_patch", { path: ".", patch: git(repository, ["format-patch", "--stdout", "--root", "HEAD"]) });
  assertTree(scene, repository, "HEAD");
  await scene.ok("backup", { action: "undo_last" });
  scene.unchanged();
});

scenario("this project's first commits replay (needs its .git)", {
  ignore: ignore || !fs.existsSync(path.join(PROJECT, ".git")),
  flags: ["--allow-secrets"],
}, async (scene) => {
  const commits = git(PROJECT, ["rev-list", "--reverse", "--first-parent", "HEAD"]).trim().split("\n");
  const isText = (commit) => !/^-\t-\t/m.test(git(PROJECT, ["diff", "--numstat", EMPTY_TREE, commit]));
  const chosen = commits.slice(0, OWN_COMMITS).filter(isText);
  await replay(scene, PROJECT, chosen, ["-M"]);
  console.log(`replayed ${chosen.length} of ${commits.length} commits`);
});
