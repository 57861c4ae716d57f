import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { scenario } from "../support/scenario.ts";
import { Server } from "../support/server.ts";
import { latin1, link } from "../support/tree.ts";
import { git, NO_GIT } from "../tools/apply_patch/git.ts";
import { backup, change, edit, move, personAppends, remove, run, TEXT, write } from "./support.ts";

const files = { f: TEXT };
const patch = (t, ...args) => run(t, args, { encoding: "buffer", input: Buffer.alloc(0) }).stdout;

scenario("git applies diff's patch in both directions", {
  ignore: NO_GIT,
  flags: ["--shell"],
  files: {
    "with space": TEXT,
    'd/quo"te é': "moved along\n",
    "d/link": link("../with space"),
    "gone/deep/f": "bye",
    "gone/image": latin1("\0\x01\xff".repeat(90)),
    legacy: latin1("caf\xe9\r\nold\r\n"),
    one: "1\n",
    two: "2\n",
    "run.sh": "x\n",
  },
}, async (t) => {
  await backup(t, "checkpoint", { name: "start" });
  await edit(t, "with space", "line 2.", "two");
  await edit(t, "legacy", "old", "new");
  await move(t, "d", "e");
  await change(t, "copy_file", { source_path: "gone", dest_path: "copy" });
  await write(t, "copy/deep/f", " again", { mode: "append" });
  await remove(t, "gone");
  await move(t, "one", "two", { overwrite: true });
  await write(t, "empty", "");
  await t.ok("bash", { command: "chmod 755 run.sh" });
  const changed = t.snapshot();
  const bytes = patch(t, "diff", "start");
  git(t.root, ["apply", "--reverse"], bytes);
  t.unchanged();
  git(t.root, ["apply"], bytes);
  assert.deepEqual(t.snapshot(), changed);
});

scenario("diff covers the newest run, and leaves out a person's lines and secrets", {
  files: { f: TEXT, "d/.env": "TOKEN=1\n" },
}, async (t) => {
  const first = await edit(t, "f", "line 2.", "first run");
  await t.start();
  await edit(t, "f", "line 10.", "second run");
  personAppends(t, "f");
  await edit(t, "f", "line 20.", "second run again");
  await remove(t, "d");
  const { stdout, stderr } = run(t, ["diff"]);
  assert.deepEqual(stdout.match(/^\+\w.*/gm), ["+second run", "+second run again"]);
  assert.doesNotMatch(stdout, /TOKEN/);
  assert.match(stderr, /Left out: d\/.env \(protected\)[^]*Changed outside too: f/);
  assert.match(run(t, ["diff", first, "--stat"]).stdout, /^f \| 6 \+\+\+---\n1 file changed, \+3 -3$/m);
});

scenario("show --patch is one change as it was made", { files, ignore: NO_GIT }, async (t) => {
  const id = await write(t, "f", "appended\n", { mode: "append" });
  await write(t, "f", "rewritten\n");
  await move(t, "f", "g");
  t.write({ f: TEXT });
  git(t.root, ["apply"], patch(t, "show", id, "--patch"));
  t.holds("f", `${TEXT}appended\n`);
});

scenario("show offers only the ways back that can work", { files: { a: "1", b: "2" } }, async (t) => {
  const [erased, written] = [await remove(t, "a", { permanent: true }), await write(t, "b", "3")];
  assert.doesNotMatch(run(t, ["show", erased]).stdout, /fencefs (undo|revert)/);
  const { backup_id } = await backup(t, "undo_last");
  assert.deepEqual(run(t, ["show", written]).stdout.match(/fencefs \w+ \w+/g), [`fencefs revert ${backup_id}`]);
});

scenario("revert takes several changes as one, and names the change in its way", { files }, async (t) => {
  const [first, second] = [await edit(t, "f", "line 2.", "one"), await edit(t, "f", "one", "two")];
  const { status, stderr } = run(t, ["revert", first]);
  assert.equal(status, 1);
  assert.match(stderr, new RegExp(`fencefs revert ${second} [^]*fencefs revert ${first} --force --dry-run`));
  assert.match(run(t, ["revert", first, second, "--dry-run"]).stdout, /^Dry run/);
  assert.match(run(t, ["revert", first, second]).stdout, /^Reverted b1, b2:/);
  t.unchanged();
  run(t, ["undo"]);
  assert.match(t.read("f"), /two/);
  assert.match(run(t, ["redo"]).stdout, /^Redid b3/);
  t.unchanged();
  assert.equal(run(t, ["revert"]).status, 2);
});

scenario("log shows checkpoints and what was taken back, and --since limits it", { files }, async (t) => {
  await edit(t, "f", "line 2.", "one");
  await backup(t, "checkpoint", { name: "start" });
  await backup(t, "revert", { backup_id: await edit(t, "f", "line 9.", "two") });
  assert.match(run(t, ["log"]).stdout, /^b3 .*\nb2 .* f \(taken back by b3\)\n-- checkpoint "start".*\nb1 /);
  const since = (when) => JSON.parse(run(t, ["log", "--json", `--since=${when}`]).stdout).changes.length;
  assert.deepEqual(["start", "b3", "1h", "2999-01-01"].map(since), [2, 1, 3, 0]);
});

scenario(
  "log counts what a rule hides, and undo will not pass over it",
  { files, flags: ["--allow-secrets"] },
  async (t) => {
    await edit(t, "f", "line 2.", "one");
    await write(t, ".env", "TOKEN=1\n");
    const { stdout } = run(t, ["log"]);
    assert.match(stdout, /A rule hides 1 change\./);
    assert.doesNotMatch(stdout, /\.env/);
    assert.match(run(t, ["undo"]).stderr, /^NOT_ALLOWED/);
    assert.match(t.read("f"), /one/);
    assert.equal(run(t, ["undo", "--allow-secrets"]).status, 0);
    assert.ok(!t.exists(".env"));
  },
);

scenario("the commands that look mention an interrupted change, and leave it", {
  files: Object.fromEntries(Array.from({ length: 400 }, (_, n) => [`f${100 + n}`, "foo\n"])),
}, async (t) => {
  await write(t, "first", "x");
  const call = t.call("project_replace", { path: ".", find: "foo", replace: "bar", max_files: 500 }).catch(() => {});
  while (t.read("f101") !== "bar\n") await new Promise((resolve) => setTimeout(resolve, 1));
  await t.server.kill();
  await call;
  t.write({ f100: "person\n" });
  const torn = t.snapshot();
  for (const args of [["log"], ["show", "b1"], ["diff"], ["trash"]]) {
    const { stdout, stderr } = run(t, args);
    assert.match(stdout + stderr, /Unfinished: project_replace/);
  }
  assert.deepEqual(t.snapshot(), torn);
  await t.start();
  await write(t, "second", "x");
  assert.match(run(t, ["log"]).stdout, /Put back: .*f101[^]*Left .*: f100/);
});

scenario("a folder named like a new command is still served to a client", {
  files: { "diff/a": "in the folder" },
  start: false,
  posix: "a null device",
}, async (t) => {
  const server = await Server.start(["diff", `--backup-dir=${t.store}`], { cwd: t.root });
  const { text } = await server.ok("read_file", { path: "a" }).finally(() => server.close());
  assert.match(text, /in the folder/);
  assert.match(
    run(t, ["diff"], { input: undefined, stdio: ["ignore", "pipe", "pipe"] }).stderr,
    /No changes are recorded/,
  );
});
