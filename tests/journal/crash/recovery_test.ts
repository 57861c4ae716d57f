// What real servers make of a change that another process left, or is still making.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { runProgram } from "../../support/program.ts";
import { scenario } from "../../support/scenario.ts";
import { add, UNDO, update } from "./support/changes.ts";
import { crash, LAST_MOMENT, startVictim } from "./support/child.ts";
import { openCore } from "./support/core.ts";
import { NO_SIGNALS, obstacle, titled, tmpfs } from "./support/mounts.ts";

const FILES = { "one/a.txt": "old a\n", "two/b.txt": "old b\n" };
const PATCH = update("one/a.txt", "old a", "new a") + update("two/b.txt", "old b", "new b");

const recovering = (name, body, skip = NO_SIGNALS) =>
  scenario(titled(name, skip), { files: FILES, start: false, ignore: Boolean(skip) }, body);

function orders(scene, call = ["apply_patch", { path: ".", patch: PATCH }]) {
  fs.mkdirSync(scene.store, { recursive: true });
  return { place: { roots: [scene.root], store: scene.store }, call, at: LAST_MOMENT };
}

recovering("a running server rolls back another's crash at its next change", async (scene) => {
  await scene.start();
  await scene.ok("write_file", { path: "c.txt", content: "c\n" });
  await crash(orders(scene));
  scene.holds("one/a.txt", "new a\n");
  await scene.ok(...UNDO);
  scene.unchanged();
});

recovering("a server waits for another's change in progress, and does not roll it back", async (scene) => {
  await using slow = startVictim({ ...orders(scene), signal: "SIGSTOP" });
  await slow.reached;
  await scene.start();
  const waiting = scene.ok("write_file", { path: "one/a.txt", content: "more\n", mode: "append" });
  assert.equal(await Promise.race([waiting, sleep(500, "still waiting")]), "still waiting");
  scene.holds("one/a.txt", "new a\n");
  Deno.kill(slow.child.pid, "SIGCONT");
  assert.deepEqual(await slow.ended, [0, null]);
  await waiting;
  scene.holds("one/a.txt", "new a\nmore\n");
  scene.holds("two/b.txt", "new b\n");
});

recovering("a server with only some of the roots leaves a crash alone, and will not build on it", async (scene) => {
  await crash(orders(scene));
  await scene.start({ roots: [scene.at("one")] });
  await scene.refused("write_file", { path: "a.txt", content: "mine\n" }, "CONFLICT");
  await scene.ok("write_file", { path: "apart.txt", content: "apart\n" });
  await scene.ok(...UNDO);
  scene.holds("one/a.txt", "new a\n");
  scene.holds("two/b.txt", "new b\n");
  await scene.start();
  await scene.ok("list_directory", {});
  scene.unchanged();
});

const BATCH = (...operations) => ["batch_operations", { request: { operations } }];
const MOVE = ["move_file", { source_path: "one", dest_path: "moved" }];

/** What a person does after the crash, and the files that the restart must then leave. */
const AFTER_A_CRASH = {
  "edits a file that was written": {
    person: { "one/a.txt": "new a\nmine\n" },
    after: { "one/a.txt": "new a\nmine\n", "two/b.txt": "old b\n" },
  },
  "puts half of a file back by hand": {
    person: { "one/a.txt": "nld a\n" },
    after: { "one/a.txt": "nld a\n", "two/b.txt": "old b\n" },
  },
  "deletes a file": { person: { "one/a.txt": null }, after: { "two/b.txt": "old b\n" } },
  "adds to an append": {
    call: ["write_file", { path: "one/a.txt", content: "more\n", mode: "append" }],
    person: { "one/a.txt": "old a\nmore\nmine\n" },
    after: { ...FILES, "one/a.txt": "old a\nmore\nmine\n" },
  },
  "edits a new file": {
    call: ["write_file", { path: "new/c.txt", content: "c\n" }],
    person: { "new/c.txt": "mine\n" },
    after: { ...FILES, "new/c.txt": "mine\n" },
  },
  "edits inside a moved folder": {
    call: MOVE,
    person: { "moved/a.txt": "mine\n" },
    after: { "moved/a.txt": "mine\n", "two/b.txt": "old b\n" },
  },
  "makes a moved folder again": {
    call: MOVE,
    person: { "one/a.txt": "mine\n" },
    after: { ...FILES, "one/a.txt": "mine\n", "moved/a.txt": "old a\n" },
  },
  "edits a copy": {
    call: ["copy_file", { source_path: "one", dest_path: "copy" }],
    person: { "copy/a.txt": "mine\n" },
    after: { ...FILES, "copy/a.txt": "mine\n" },
  },
  "edits a file that was written and then moved": {
    call: BATCH({ type: "write", path: "one/a.txt", content: "new\n" }, {
      type: "move",
      source: "one",
      destination: "moved",
    }),
    person: { "moved/a.txt": "mine\n" },
    after: { "moved/a.txt": "mine\n", "two/b.txt": "old b\n" },
  },
  "makes a permanently deleted file again": {
    call: ["delete_file", { path: "one/a.txt", permanent: true }],
    at: "UPDATE unfinished",
    person: { "one/a.txt": "mine\n" },
    after: { ...FILES, "one/a.txt": "mine\n", "one/a.txt.recovered-1": "old a\n" },
  },
};

for (const [deed, { call, at = LAST_MOMENT, person, after }] of Object.entries(AFTER_A_CRASH)) {
  recovering(`recovery leaves the work of a person who ${deed}`, async (scene) => {
    await crash({ ...orders(scene, call), at });
    await sleep(20);
    for (const [name, text] of Object.entries(person)) {
      if (text === null) fs.rmSync(scene.at(name));
      else scene.write({ [name]: text });
    }
    await scene.start();
    assert.match((await scene.ok("create_directory", { path: "." })).text, /interrupted .* left as they are/);
    const files = Object.entries(scene.snapshot()).filter(([, entry]) => entry.startsWith("file"));
    assert.deepEqual(Object.fromEntries(files.map(([name]) => [name, scene.read(name)])), after);
    assert.doesNotMatch((await scene.ok("create_directory", { path: "." })).text, /interrupted/);
  });
}

recovering("doctor mentions an interrupted change, recovers nothing, and later says what was left", async (scene) => {
  await crash(orders(scene));
  scene.write({ "one/a.txt": "mine\n" });
  const doctor = () => runProgram(["doctor", `--backup-dir=${scene.store}`, scene.root]).stdout;
  assert.match(doctor(), /apply_patch is unfinished/);
  scene.holds("two/b.txt", "new b\n");
  await scene.start();
  await scene.ok("list_directory", {});
  assert.match(doctor(), /Put back: two\/b.txt\..*left as they are: one\/a.txt/);
});

recovering("a server stopped in mid-change holds up only the roots that overlap its own", async (scene) => {
  const place = { roots: [scene.at("one")], store: scene.store };
  const call = ["write_file", { path: "a.txt", content: "new a\n" }];
  await using stopped = startVictim({ ...orders(scene), place, call, at: "renameSync", signal: "SIGSTOP" });
  await stopped.reached;
  await scene.start({ roots: [scene.at("two")] });
  await scene.ok("write_file", { path: "b.txt", content: "new b\n" });

  await scene.start();
  const controller = new AbortController();
  const onprogress = ({ message }) => controller.abort(message);
  // The start's own look for interrupted changes must not keep the call silent for a whole wait of 55 s.
  const options = { signal: controller.signal, onprogress, timeout: 40_000 };
  await assert.rejects(scene.call("write_file", { path: "c.txt", content: "c" }, options));
  assert.match(controller.signal.reason, /waiting for another/);
  await scene.ok("backup", { action: "list" });
  Deno.kill(stopped.child.pid, "SIGCONT");
  await stopped.ended;
  await scene.ok("write_file", { path: "d.txt", content: "d" });
  assert.ok(!scene.exists("c.txt"));
});

recovering("LOCKED names the process and the folder in the way", async (scene) => {
  const place = { roots: [scene.at("one")], store: scene.store };
  const call = ["write_file", { path: "a.txt", content: "new a\n" }];
  await using stopped = startVictim({ ...orders(scene), place, call, at: "renameSync", signal: "SIGSTOP" });
  await stopped.reached;
  await using core = openCore({ roots: [scene.root], store: scene.store });
  // A clock that runs a thousand times too fast reaches the end of the wait at once.
  const realNow = performance.now.bind(performance);
  performance.now = () => realNow() * 1000;
  const { error } = await core.call("write_file", { path: "c.txt", content: "c" }).finally(() =>
    delete performance.now
  );
  assert.equal(error.code, "LOCKED");
  assert.ok(error.message.includes(`${stopped.child.pid}`) && error.message.includes(scene.at("one")), error.message);
});

const chattr = (change, folder) => execFileSync("chattr", [change, folder], { stdio: "pipe" });

recovering("a rollback that fails lists each file's state, and is finished later", async (scene) => {
  using _root = tmpfs(scene.root);
  scene.write({ ...FILES, "first.txt": "first\n" });
  const before = scene.snapshot();
  await scene.start();
  // Entries can be made in such a folder, but not renamed or removed.
  chattr("+a", scene.at("two"));
  const patch = update("one/a.txt", "old a", "new a") + add("two/new.txt", "new");
  const { error } = await scene.call("apply_patch", { path: ".", patch });
  assert.equal(error?.code, "ROLLBACK_FAILED");
  assert.deepEqual(error.files, [{ path: "one/a.txt", state: "as before" }, { path: "two/new.txt", state: "unknown" }]);
  scene.holds("one/a.txt", "old a\n");
  await scene.ok("write_file", { path: "one/a.txt", content: "later\n" });
  await scene.ok(...UNDO);
  chattr("-a", scene.at("two"));
  await scene.ok("create_directory", { path: "." });
  assert.deepEqual(scene.snapshot(), before);
}, obstacle("needs the right to mount a tmpfs and to run chattr on it", (folder) => chattr("+a", folder)));
