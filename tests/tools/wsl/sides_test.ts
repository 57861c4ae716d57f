import assert from "node:assert/strict";
import { UNNAMED_DISTRO } from "../../../src/policy/paths.ts";
import { status, translate } from "../../../src/tools/wsl/sides.ts";
import { C, DRIVE_LINES, LINUX, r, UBUNTU, WINDOWS, WSL, wslWith } from "../../policy/paths/machines.ts";

const translated = (machine, path) => translate(path, { policy: { machine, roots: [] }, settings: { aliases: {} } });

Deno.test("status gives the side, the distros that are known, and the drives", () => {
  const data = status({ machine: WSL, roots: [] });
  assert.deepEqual([data.side, data.distros], ["wsl", ["Ubuntu"]]);
  assert.deepEqual(data.mounts, [{ wsl_path: "/mnt/c", windows_path: C, type: "9p" }]);
  const roots = [C, r`${UBUNTU}\a`, r`${UBUNTU}\b`, r`\\wsl$\Debian\c`].map((real) => ({ real }));
  assert.deepEqual(status({ machine: WINDOWS, roots }).distros, ["Ubuntu", "Debian"]);
  assert.equal(status({ machine: LINUX, roots: [] }).side, "linux");
});

Deno.test("translate follows the mount table, and says so where it has none", () => {
  const machine = wslWith(DRIVE_LINES["WSL2 9p"]("/c"));
  assert.deepEqual(translated(machine, "c:"), { status: "ok", wsl_path: "/c", windows_path: C });
  assert.throws(() => translated(machine, r`D:\x`), { code: "NOT_ALLOWED" });
  for (const other of [LINUX, WINDOWS]) {
    const { wsl_path, windows_path, note } = translated(other, "/mnt/d/x");
    assert.deepEqual([wsl_path, windows_path], ["/mnt/d/x", r`D:\x`]);
    assert.match(note, /assumes/);
  }
});

Deno.test("translate does not make up a distro's name", () => {
  for (const machine of [LINUX, WINDOWS, { ...WSL, wslDistro: UNNAMED_DISTRO }]) {
    const { wsl_path, windows_path, note } = translated(machine, "/home/u");
    assert.deepEqual([wsl_path, windows_path], ["/home/u", undefined]);
    assert.match(note, /not known/);
  }
});
