import assert from "node:assert/strict";
import { isWslMount, parseMountTable } from "../../../src/fence/machine.ts";
import { DRIVE_LINES, r, resolverOn, UBUNTU, WSL, wslWith } from "./machines.ts";
import { all, NOT_WINDOWS_NAMES, table } from "./table.ts";

const rules = [{ pattern: "private", level: "protected" }];

for (const [kind, line] of Object.entries(DRIVE_LINES)) {
  for (const point of ["/mnt/c", "/c"]) {
    const root = `${point}/Work`;
    const disk = {
      [`${root}/Main.ts`]: {},
      [`${root}/.git`]: { short: "GIT~1" },
      [`${root}/.env`]: { short: "ENV~1" },
    };
    table(
      `${kind} at ${point}: Windows' spellings, names and case rules hold`,
      resolverOn(wslWith(line(point)), [root], disk, { rules }),
      [
        ...all([
          r`C:\Work\Main.ts`,
          "c:/work/MAIN.TS",
          r`\\?\C:\Work\Main.ts`,
          "file:///c%3A/Work/Main.ts",
          `${point}/WORK/main.ts`,
        ], `${root}/Main.ts`),
        ...all(
          [r`D:\Work\x`, r`C:\Work2`, "C:", "PRIVATE/x", "GIT~1/config", "ENV~1", ...NOT_WINDOWS_NAMES],
          "NOT_ALLOWED",
        ),
        [".ENV", "SECRET_DENIED"],
      ],
    );
  }
}

table("WSL: the distro's own files follow Linux's rules", resolverOn(WSL, ["/home/u"], { "/home/u": {} }, { rules }), [
  ...all(
    ["~/x", r`${UBUNTU}\home\u\x`, r`\\wsl$\ubuntu\home\u\x`, "file://wsl.localhost/Ubuntu/home/u/x"],
    "/home/u/x",
  ),
  ...["nul", "ab:c", "a.", "PRIVATE"].map((name) => [name, `/home/u/${name}`]),
  ...all(["private", "/home/U/x", r`\\wsl$\Debian\home\u\x`], "NOT_ALLOWED"),
]);

table(
  "WSL: names are checked where a link leads onto a drive",
  resolverOn(WSL, ["/home/u", "/mnt/c/Work"], { "/home/u/win": { link: "/mnt/c/Work" }, "/mnt/c/Work": {} }),
  [
    ["win/a", "/mnt/c/Work/a"],
    ...all(NOT_WINDOWS_NAMES.map((name) => `win/${name}`), "NOT_ALLOWED"),
  ],
);

const MOUNTED = wslWith(
  DRIVE_LINES["WSL2 9p"]("/mnt/c"),
  r`91 60 0:50 /Users/u /win\040home rw - 9p C:\134 rw,aname=drvfs;path=C:\;uid=0`,
  r`92 60 0:51 / /tools rw - 9p drvfs rw,aname=drvfs;path=D:\My Tools\2024;uid=0`,
  r`93 60 0:52 / /net rw - 9p drvfs rw,aname=drvfs;path=UNC\server\share;uid=0`,
  r`94 60 0:53 / /mnt/e rw - drvfs E: rw`,
  r`95 94 0:54 / /mnt/e rw - tmpfs none rw`,
);
table(
  "WSL: bind mounts, mounted folders, shares and covered mounts",
  resolverOn(MOUNTED, ["/win home", "/tools", "/net", "/mnt/e"]),
  [
    [r`C:\Users\u\x`, "/win home/x"],
    [r`D:\My Tools\2024\x`, "/tools/x"],
    [r`\\server\share\x`, "/net/x"],
    ...all([r`C:\x`, r`D:\My\x`, r`E:\x`], "NOT_ALLOWED"),
  ],
);

table("WSL: rules ignore letter case on a drive that a wider root holds", resolverOn(WSL, ["/mnt"], {}, { rules }), [
  ["c/Work/PRIVATE/x", "NOT_ALLOWED"],
  ["c/Work/open", "/mnt/c/Work/open"],
]);

Deno.test("WSL is recognised by its mounts, with no variable", () => {
  const isWsl = (line) => parseMountTable(line).some(isWslMount);
  const { "WSL2 virtiofs with an opaque tag": opaque, ...telling } = DRIVE_LINES;
  for (const line of Object.values(telling)) assert.ok(isWsl(line("/mnt/c")), line("/mnt/c"));
  assert.ok(isWsl("2 0 0:2 / / rw,noatime - wslfs rootfs rw"));
  assert.ok(isWsl("70 60 0:33 / /usr/lib/wsl/drivers ro - 9p drivers ro,aname=drivers"));
  for (const line of [opaque("/mnt/c"), "90 60 0:50 / /host rw - 9p share rw,trans=virtio"]) assert.ok(!isWsl(line));
});
