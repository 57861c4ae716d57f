import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import { NO_MOUNTS, titled } from "../journal/crash/support/mounts.ts";
import { scenario } from "../support/scenario.ts";

/** The folder `disk` in the scene's root is a mount point. Unmounting is not lazy, so it fails if the disk is busy. */
function onDisk(name, body) {
  scenario(titled(name, NO_MOUNTS), { start: false, ignore: Boolean(NO_MOUNTS) }, async (t) => {
    const point = t.at("disk");
    const mount = () => execFileSync("mount", ["-t", "tmpfs", "tmpfs", point]);
    fs.mkdirSync(point);
    mount();
    try {
      await body(t, { point, mount, unmount: () => execFileSync("umount", [point]) });
    } finally {
      spawnSync("umount", ["--lazy", point]);
    }
  });
}

const write = (path) => ({ path, content: "x" });

onDisk("a root's disk can be unmounted, and changes are refused until it is back", async (t, disk) => {
  await t.start({ roots: [disk.point], cwd: disk.point });
  await t.ok("write_file", write("a"));
  disk.unmount();
  assert.match((await t.refused("write_file", write("b"), "NOT_FOUND")).message, /no longer mounted/);
  disk.mount();
  await t.ok("write_file", write("c"));
  disk.unmount();
  disk.mount();
  await t.ok("write_file", write("d"));
  t.holds("disk/d", "x");
});

onDisk("a change does not reach the mount point through an outer root", async (t, disk) => {
  await t.start({ roots: [t.root, disk.point] });
  await t.ok("write_file", write("disk/a"));
  disk.unmount();
  await t.refused("write_file", write("disk/b"), "NOT_FOUND");
  await t.ok("write_file", write("b"));
});

onDisk("a change whose disk goes while it waits for approval is refused", async (t, disk) => {
  const elicit = () => (disk.unmount(), { action: "accept", content: {} });
  await t.start({ roots: [], flags: [`--ask-root=${disk.point}`, "--landlock=off"], elicit });
  assert.ok((await t.call("write_file", write("a"))).error);
  assert.deepEqual(fs.readdirSync(disk.point), []);
});
