import assert from "node:assert/strict";
import { parseMountTable } from "../../src/fence/machine.ts";
import { mountObstacle, needsEveryPermission } from "../../src/fence/obstacles.ts";

const mounts = parseMountTable(String.raw`60 1 8:32 / / rw,relatime shared:1 - ext4 /dev/sdc rw
81 60 0:52 / /mnt/c rw,noatime - 9p C:\134 rw,aname=drvfs;path=C:\;uid=1000
82 81 0:53 / /mnt/c/fast rw - tmpfs tmpfs rw
83 60 0:54 / /home/u/my\040drive rw master:2 shared:3 - fuse.sshfs host:/ rw
84 60 0:55 / /srv rw - nfs4 host:/srv rw
85 60 0:56 / /home/v rw - ecryptfs /home/.ecryptfs/v/.Private rw
`);
const linux = { os: "linux", mounts };

Deno.test("the mount table is read with its escapes and optional fields", () => {
  assert.equal(mounts[1].source, "C:\\");
  assert.deepEqual(mounts[3], { point: "/home/u/my drive", type: "fuse.sshfs", source: "host:/", options: "rw" });
});

Deno.test("Landlock is ruled out by the innermost mount, or by not knowing it", () => {
  for (const path of ["/home/u", "/mnt/code", "/mnt/c/fast/x"]) assert.equal(mountObstacle(path, linux), undefined);
  assert.match(mountObstacle("/mnt/c/Users", linux), /9p/);
  assert.match(mountObstacle("/home/u/my drive", linux), /fuse/);
  assert.match(mountObstacle("/srv/x", linux), /nfs4/);
  assert.match(mountObstacle("/home/v/shop", linux), /ecryptfs/);
  assert.match(mountObstacle("/home/u", { os: "linux", mounts: [] }), /mount table/);
});

Deno.test("shares and kernel folders need every permission", () => {
  const windows = { os: "windows", mounts: [] };
  for (const path of ["\\\\host\\share", "//wsl.localhost/Debian", "\\\\?\\UNC\\host\\x", "\\??\\UNC\\host\\x"]) {
    assert.ok(needsEveryPermission(path, windows), path);
  }
  for (const path of ["C:\\dev", "\\\\?\\C:\\x"]) assert.ok(!needsEveryPermission(path, windows), path);
  assert.ok(needsEveryPermission("/dev/shm/x", linux));
  assert.ok(!needsEveryPermission("/development", linux));
});
