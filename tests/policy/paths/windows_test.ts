import { C, r, resolverOn, UBUNTU, WINDOWS } from "./machines.ts";
import { all, NOT_WINDOWS_NAMES, table } from "./table.ts";

const ROOT = r`C:\Users\u\My Project`;
const FILE = r`${ROOT}\Src\Main.ts`;
const DISK = {
  [ROOT]: { short: "MYPROJ~1" },
  [FILE]: {},
  [r`${ROOT}\Long Name.txt`]: { short: "LONGNA~1.TXT" },
  [r`${ROOT}\.git`]: { short: "GIT~1" },
  [r`${ROOT}\.git\config`]: {},
  [r`${ROOT}\.env`]: { short: "ENV~1" },
  [r`${ROOT}\inward`]: { link: `\\\\?\\${ROOT}\\Src` },
  [r`${ROOT}\outward`]: { link: r`\\?\C:\Other`, short: "OUTWAR~1" },
  [r`${ROOT}\dangling`]: { link: r`D:\absent` },
  [r`${ROOT}\stream`]: { link: ".env::$DATA" },
  [r`${ROOT}\loop`]: { link: "loop" },
  [r`C:\Other\x`]: {},
  [r`C:\Shortcut`]: { link: ROOT },
};
const resolve = resolverOn(WINDOWS, [ROOT], DISK, {
  aliases: { Code: r`${ROOT}\Src`, Away: r`C:\Other` },
  rules: [{ pattern: "private/", level: "protected" }, { pattern: r`c:\users\U\my project\held`, level: "read_only" }],
});

table(
  "Windows: every spelling of a file gives the disk's own",
  resolve,
  all([
    FILE,
    "Src/Main.ts",
    r`src\MAIN.TS`,
    r`.\Src\..\Src\\Main.ts`,
    "c:/users/U/my project/src/main.ts",
    `\\\\?\\${FILE}`,
    `\\\\.\\${FILE}`,
    "//?/C:/Users/u/My Project/Src/Main.ts",
    FILE.slice(2),
    "/mnt/c/Users/u/My Project/Src/Main.ts",
    r`~\My Project\Src\Main.ts`,
    "~/My Project/Src/Main.ts",
    "file:///C:/Users/u/My%20Project/Src/Main.ts",
    "file:///c%3A/Users/u/My%20Project/Src/Main.ts",
    "file://localhost/C:/Users/u/My Project/Src/Main.ts",
    r`Code\Main.ts`,
    r`C:\Users\u\MYPROJ~1\Src\Main.ts`,
    r`C:\Shortcut\src\main.ts`,
  ], FILE),
);

table(
  "Windows: what lies outside, or depends on a drive's current folder, is refused",
  resolve,
  all([
    "..",
    r`..\My Project2\x`,
    "C:",
    C,
    "C:foo",
    r`D:\x`,
    "/mnt/d/x",
    "/home/u/x",
    "Away/x",
    r`\\server\share\x`,
    r`\\Users`,
    r`\\?\GLOBALROOT\x`,
    r`\\.\pipe\x`,
    r`\??\C:\Other`,
    "file://server/share/x",
  ], "NOT_ALLOWED"),
);

table("Windows: devices, streams and trailing dots are refused, and their lookalikes are not", resolve, [
  ...all(NOT_WINDOWS_NAMES, "NOT_ALLOWED"),
  ...["null", "console.txt", "com10", "a.nul", " a", "new~1"].map((name) => [name, `${ROOT}\\${name}`]),
]);

table("Windows: a short name stands for its long name, under that name's rules", resolve, [
  ["longna~1.txt", r`${ROOT}\Long Name.txt`],
  ["GIT~1/hooks/pre-commit", "NOT_ALLOWED"],
  ["GIT~1/config", "NOT_ALLOWED", "read"],
  ["GIT~1/HEAD", r`${ROOT}\.git\HEAD`, "read"],
  ["ENV~1", "SECRET_DENIED", "read"],
]);

table("Windows: a junction is a link", resolve, [
  ["inward/main.ts", FILE],
  ...all(["outward/x", "OUTWARD/x", "OUTWAR~1/x", "dangling", "stream"], "NOT_ALLOWED"),
  ["Outward", r`${ROOT}\outward`, "remove"],
  ["loop", "IO"],
]);

table("Windows: rules ignore letter case", resolve, [
  ...all(["PRIVATE/x", "Held", ".GIT/x"], "NOT_ALLOWED"),
  ...all([".ENV", "A.PEM"], "SECRET_DENIED"),
]);

table("Windows: a whole drive can be a root", resolverOn(WINDOWS, [C], DISK), [
  ...all(["C:", "c:/", "/mnt/c", "..", "\\\\?\\C:\\", "file:///c%3A"], C),
  ["other/X", r`C:\Other\x`],
  [C, "NOT_ALLOWED", "remove"],
  [r`\\Other`, "NOT_ALLOWED"],
]);

table("Windows: a share can be a root", resolverOn(WINDOWS, ["\\\\server\\share\\"]), [
  ...all(
    ["x", "//server/share/x", r`\\?\UNC\server\share\x`, r`\\SERVER\Share\x`, "file://server/share/x", "../x"],
    r`\\server\share\x`,
  ),
  ...all([r`\\server\share2\x`, r`\\server`], "NOT_ALLOWED"),
]);

table(
  "Windows: a mapped drive means its share",
  resolverOn(WINDOWS, [r`Z:\p`], { [r`Z:\p`]: { link: r`\\server\share\p` }, [r`\\server\share\p`]: {} }),
  all([r`z:\p\x`, r`\\server\share\p\x`], r`\\server\share\p\x`),
);

const HOME = r`${UBUNTU}\home\u`;
table(
  "Windows: a root in a distro keeps its letter case, but not Windows' odd names",
  resolverOn(WINDOWS, [ROOT, HOME]),
  [
    ...all([
      "/home/u/x",
      r`\\wsl$\Ubuntu\home\u\x`,
      r`\\WSL.LOCALHOST\ubuntu\home\u\x`,
      "//wsl$/Ubuntu/home/u/x",
      r`\\?\UNC\wsl$\Ubuntu\home\u\x`,
      "file://wsl.localhost/Ubuntu/home/u/x",
      "file://wsl%24/Ubuntu/home/u/x",
    ], r`${HOME}\x`),
    ...all(["/home/U/x", "/home/u/../v", r`${UBUNTU}\HOME\u\x`, r`\\wsl$\Debian\home\u\x`], "NOT_ALLOWED"),
    ...all(["/home/u/.env ", "/home/u/.git./config"], "NOT_ALLOWED"),
  ],
);

table(
  "Windows: a Linux path must fit just one of two distros",
  resolverOn(WINDOWS, [HOME, r`\\wsl.localhost\Debian\home`]),
  [
    ["/home/u/x", "VALIDATION"],
    ["/home/v/x", r`\\wsl.localhost\Debian\home\v\x`],
  ],
);
