// What real servers make of a change that another process left, or is still making.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { scenario } from "../support/scenario.ts";
import { add, UNDO, update } from "./support/changes.ts";
import { crash, LAST_MOMENT, startVictim } from "./support/child.ts";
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

for (
  const [change, call] of Object.entries({
    patch: undefined,
    append: ["write_file", { path: "one/a.txt", content: "more\n", mode: "append" }],
  })
) {
  recovering(`an outside edit after a crashed ${change} goes into history`, async (scene) => {
    await crash(orders(scene, call));
    Deno.writeTextFileSync(scene.at("one/a.txt"), "typed by a person\n", { append: true });
    await scene.start();
    const { changes } = (await scene.ok("backup", { action: "list" })).data;
    assert.deepEqual(changes.map(({ operation, paths }) => [operation, paths]), [["recovery", ["one/a.txt"]]]);
    scene.unchanged();
    await scene.ok("backup", { action: "restore", backup_id: changes[0].backup_id });
    assert.match(scene.read("one/a.txt"), /typed by a person\n$/);
  });
}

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
  await scene.refused("write_file", { path: "two/new.txt", content: "again\n" }, "CONFLICT");
  chattr("-a", scene.at("two"));
  await scene.ok("create_directory", { path: "." });
  assert.deepEqual(scene.snapshot(), before);
}, obstacle("needs the right to mount a tmpfs and to run chattr on it", (folder) => chattr("+a", folder)));
