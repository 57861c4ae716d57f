// A person deletes or replaces the store's folder while a server runs.
import assert from "node:assert/strict";
import fs from "node:fs";
import { scenario } from "../support/scenario.ts";
import { serverCommand } from "../support/server.ts";

const options = { files: { "a.txt": "0" }, posix: "deleting an open database" };
const write = (t, content) => t.ok("write_file", { path: "a.txt", content });

/** The newest change must be in the folder that now has the store's name, where another server looks for it. */
async function assertUndoGives(t, content) {
  await t.server.kill();
  await t.start();
  await t.ok("backup", { action: "undo_last" });
  t.holds("a.txt", content);
}

scenario("a deleted store is made again, each time, inside the same fences", options, async (t) => {
  const { fences } = (await t.ok("security_policy")).data;
  for (const content of ["1", "2"]) {
    fs.rmSync(t.store, { recursive: true });
    await write(t, content);
  }
  assert.equal(fs.statSync(t.store).mode & 0o777, 0o700);
  assert.deepEqual((await t.ok("security_policy")).data.fences, fences);
  await assertUndoGives(t, "1");
});

scenario("a store that is replaced by a copy keeps its history and gets the next change", options, async (t) => {
  await write(t, "1");
  fs.renameSync(t.store, `${t.store}.old`);
  fs.cpSync(`${t.store}.old`, t.store, { recursive: true });
  await write(t, "2");
  await assertUndoGives(t, "1");
  await t.ok("backup", { action: "undo_last" });
  t.unchanged();
});

scenario("while a link or a file has the store's name, changes say why not and reads go on", options, async (t) => {
  await write(t, "1");
  fs.rmSync(t.store, { recursive: true });
  fs.symlinkSync(t.outside, t.store);
  assert.match((await t.refused("write_file", { path: "a.txt", content: "2" }, "IO")).message, /link.*restart/);
  fs.unlinkSync(t.store);
  fs.writeFileSync(t.store, "");
  await t.refused("write_file", { path: "a.txt", content: "2" }, "IO");
  assert.equal((await t.ok("read_file", { path: "a.txt" })).data.content, "1");
  fs.unlinkSync(t.store);
  await write(t, "2");
  await assertUndoGives(t, "1");
});

scenario("a deleted store is made again under narrow flags, where the server stands in it", {
  ...options,
  start: false,
  ignore: !serverCommand().includes("-A"),
}, async (t) => {
  const [folders, program] = [[t.root, t.store], serverCommand().at(-1).replace(/[^/]*$/, "")];
  const flags = [`--allow-read=${folders},${program}`, `--allow-write=${folders}`];
  await t.start({ command: serverCommand().flatMap((word) => word === "-A" ? flags : word) });
  await write(t, "1");
  fs.rmSync(t.store, { recursive: true });
  await write(t, "2");
  await assertUndoGives(t, "1");
});
