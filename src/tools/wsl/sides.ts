// What is known of Windows and WSL from the mount table and the roots. Nothing here touches the disk.
import { ToolError } from "../../base/errors.ts";
import type { Machine, Root } from "../../base/machine.ts";
import { below, mountOf, UNNAMED_DISTRO, windowsSourceOf, WSL_SHARE } from "../../policy/paths.ts";
import { toAbsolute } from "../../policy/spelling.ts";
import type { WslResult } from "./mod.ts";

interface Place {
  machine: Machine;
  roots: readonly Root[];
}

interface Spellings {
  wsl_path?: string;
  windows_path?: string;
  note?: string;
}

/** WSL as it comes, for a machine whose mount table cannot tell. */
const USUAL_WSL: Machine = {
  os: "linux",
  wslDistro: UNNAMED_DISTRO,
  mounts: [..."abcdefghijklmnopqrstuvwxyz"].map((letter) => (
    { point: `/mnt/${letter}`, type: "drvfs", source: `${letter}:`, options: "" }
  )),
};
const USUAL_MOUNTS = "This assumes that WSL mounts drives under /mnt.";

export function status(place: Place): WslResult {
  const { machine } = place;
  const inWsl = machine.wslDistro !== undefined;
  const side = inWsl ? "wsl" : machine.os === "darwin" ? "macos" : machine.os;
  const distros = distrosOf(place);
  const mounts = (inWsl ? machine.mounts : [])
    .map((mount) => ({ wsl_path: mount.point, windows_path: windowsSourceOf(mount), type: mount.type }))
    .filter((mount) => mount.windows_path !== undefined);
  const note = inWsl || side === "windows"
    ? "Only the distros that this server runs in or has roots in are listed."
    : "This is neither Windows nor WSL. sync still works between any two folders in the roots.";
  return { status: "ok", side, distros, mounts, note };
}

export function translate(
  path: string | undefined,
  { policy, settings }: { policy: Place; settings: { aliases: Record<string, string> } },
): WslResult {
  if (path === undefined) throw new ToolError("VALIDATION", "translate needs a path.", "Send it as path.");
  const { machine, roots } = policy;
  const context = {
    roots,
    aliases: settings.aliases,
    base: roots[0]?.real ?? (machine.os === "windows" ? "C:\\" : "/"),
  };
  let spellings: Spellings;
  if (machine.os === "windows") {
    spellings = fromWindowsSide(path, toAbsolute(path, { ...context, machine }), distrosOf(policy));
  } else if (machine.wslDistro !== undefined) {
    spellings = fromLinuxSide(toAbsolute(path, { ...context, machine }), machine);
  } else {
    const wslDistro = WSL_SHARE.exec(path)?.[1] ?? UNNAMED_DISTRO;
    const assumed = { ...USUAL_WSL, wslDistro, home: machine.home };
    spellings = { note: USUAL_MOUNTS, ...fromLinuxSide(toAbsolute(path, { ...context, machine: assumed }), assumed) };
  }
  return { status: "ok", ...spellings };
}

function distrosOf({ machine, roots }: Place): string[] {
  const names = [machine.wslDistro, ...roots.map((root) => WSL_SHARE.exec(root.real)?.[1])];
  return [...new Set(names.filter((name): name is string => name !== undefined && name !== UNNAMED_DISTRO))];
}

function fromLinuxSide(path: string, machine: Machine): Spellings {
  const mount = mountOf(path, machine);
  const source = mount && windowsSourceOf(mount);
  if (!source) return inDistro(path, machine.wslDistro === UNNAMED_DISTRO ? undefined : machine.wslDistro);
  const rest = below(mount.point, path, machine).replaceAll("/", "\\");
  return { wsl_path: path, windows_path: rest === "" ? source : `${source.replace(/\\$/, "")}\\${rest}` };
}

function fromWindowsSide(input: string, path: string, distros: string[]): Spellings {
  const share = WSL_SHARE.exec(path);
  if (share) return { wsl_path: share[2].replaceAll("\\", "/") || "/", windows_path: path };
  // No root fits this Linux path, so it was read as a folder on the workspace's drive.
  if (/^\/(?![\\/]|mnt\/[a-z](\/|$))/i.test(input)) {
    return inDistro(input, distros.length === 1 ? distros[0] : undefined);
  }
  if (path.startsWith("\\\\")) return { windows_path: path, note: "WSL sees a share only where someone mounted it." };
  const rest = path.slice(2).replaceAll("\\", "/").replace(/\/$/, "");
  return { wsl_path: `/mnt/${path[0].toLowerCase()}${rest}`, windows_path: path, note: USUAL_MOUNTS };
}

function inDistro(path: string, distro: string | undefined): Spellings {
  const windowsPath = `\\\\wsl.localhost\\${distro ?? "DISTRO"}${path.replaceAll("/", "\\")}`;
  return distro
    ? { wsl_path: path, windows_path: windowsPath }
    : { wsl_path: path, note: `The distro is not known here. With its name, Windows spells this ${windowsPath}` };
}
