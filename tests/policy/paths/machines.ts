// Other platforms as values: mount tables in the kernel's format, and a disk held in memory.
import { DEFAULT_SETTINGS } from "../../../src/base/settings.ts";
import { parseMountTable } from "../../../src/fence/machine.ts";
import { pathsOf } from "../../../src/policy/paths.ts";
import { Policy } from "../../../src/policy/policy.ts";
import { withVolumes } from "../../../src/policy/volumes.ts";

export const r = String.raw;
/** A backslash cannot end a raw string. */
export const C = "C:\\";
export const UBUNTU = r`\\wsl.localhost\Ubuntu`;

export const WINDOWS = { os: "windows", home: r`C:\Users\u`, mounts: [] };
export const LINUX = { os: "linux", home: "/home/u", mounts: [] };
export const MACOS = { os: "darwin", home: "/Users/u", mounts: [] };

export const wslWith = (...lines) => ({
  ...LINUX,
  wslDistro: "Ubuntu",
  mounts: parseMountTable(["60 1 8:32 / / rw,relatime - ext4 /dev/sdc rw", ...lines].join("\n")),
});
const NINE_P = "rw,dirsync,aname=drvfs;path=C:\\;uid=1000;symlinkroot=/mnt/,mmap,trans=fd";
/** The mountinfo line for drive C at a mount point, as each kind of WSL writes it. */
export const DRIVE_LINES = {
  "WSL1 drvfs": (point) => `14 2 0:14 / ${point} rw,noatime - drvfs C:\\134 rw,uid=1000,case=off`,
  "WSL1 drvfs with a bare letter": (point) => `14 2 0:14 / ${point} rw,noatime - drvfs C: rw`,
  "WSL2 9p": (point) => `90 60 0:50 / ${point} rw,noatime shared:3 - 9p C:\\134 ${NINE_P}`,
  "WSL2 9p named drvfs": (point) => `90 60 0:50 / ${point} rw,noatime - 9p drvfs ${NINE_P}`,
  "WSL2 virtiofs": (point) => `90 60 0:50 / ${point} rw,relatime - virtiofs drvfsC0 rw`,
  "WSL2 virtiofs on a shared device": (point) => `90 60 0:50 /${"5f1c0a52".repeat(4)} ${point} rw - virtiofs drvfs rw`,
  "WSL2 virtiofs with an opaque tag": (point) => `90 60 0:50 / ${point} rw - virtiofs 5f1c0a52-77d1 rw`,
};
export const WSL = wslWith(DRIVE_LINES["WSL2 9p"]("/mnt/c"));

/** `entries` maps real paths to `{ link, short }`. Their parents exist too. */
function fakeDisk(machine, entries) {
  const paths = pathsOf(machine);
  const all = new Map(Object.entries(entries));
  for (const path of all.keys()) if (!all.has(paths.dirname(path))) all.set(paths.dirname(path), {});
  const children = (folder) => [...all.keys()].filter((path) => path !== folder && paths.dirname(path) === folder);
  const form = (folder, name) => {
    if (machine.os === "darwin") return name.normalize().toLowerCase();
    // As ext4 treats a folder with the casefold attribute, and the folders in it.
    if (folder.includes("/casefold")) return name.normalize().toUpperCase();
    return /^([A-Z]:|\\\\server|\/mnt\/c|\/c\b)/.test(folder) ? name.toLowerCase() : name;
  };
  const find = (path, follow, depth = 0) => {
    if (paths.dirname(path) === path) return path;
    const folder = depth < 40 ? find(paths.dirname(path), true, depth) : undefined;
    const isNamed = (name) => name && form(folder, name) === form(folder, paths.basename(path));
    const found = children(folder).find((child) => [paths.basename(child), all.get(child).short].some(isNamed));
    const link = follow && all.get(found)?.link;
    return link ? find(paths.resolve(folder, link), true, depth + 1) : found;
  };
  const linkTarget = (path) => all.get(find(path, false))?.link;
  return {
    realPath: (path) => find(path, true),
    linkTarget,
    kindAt: (path) => find(path, false) && (linkTarget(path) ? "link" : children(find(path)).length ? "dir" : "file"),
    namesIn: (folder) => children(find(folder, true)).map((path) => paths.basename(path)),
  };
}

/** Gives a function from a path to its real location, or to the code that refuses it. */
export function resolverOn(machine, given, entries = {}, settings = {}) {
  const disk = fakeDisk(machine, entries);
  const roots = given.map((path) => ({ given: path, real: disk.realPath(path) ?? path, access: "write" }));
  const store = { path: machine.os === "windows" ? r`S:\store` : "/store" };
  const setup = { machine, roots, store, settings: { ...DEFAULT_SETTINGS, ...settings } };
  const policy = new Policy({ ...setup, machine: withVolumes(setup, disk) }, {
    realPath: (path) => Promise.resolve(disk.realPath(path)),
  }, disk);
  return (input, access = "write") =>
    policy.resolve(input, access).then(({ real }) => real, (error) => error.code ?? Promise.reject(error));
}
