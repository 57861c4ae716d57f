import type { Machine, Mount } from "../base/machine.ts";
import { isGranted, readEnv } from "../base/permissions.ts";
import { UNNAMED_DISTRO } from "../policy/paths.ts";

const PERMISSIONS = ["read", "write", "net", "env", "run", "ffi", "sys"] as const;

/** Stays open: Deno refuses /proc once any permission is revoked, and later roots may be on later mounts. */
let mountTable: Deno.FsFile | undefined;

/** This machine as it is now, as far as Deno's flags let us see it. */
export function currentMachine(): Machine {
  const os = Deno.build.os === "windows" || Deno.build.os === "darwin" ? Deno.build.os : "linux";
  const home = readEnv(os === "windows" ? "USERPROFILE" : "HOME");
  if (os !== "linux") return { os, home, mounts: [] };
  const mounts = parseMountTable(readMountTable());
  // MCP clients, services and sudo strip the variable.
  const inWsl = mounts.some(isWslMount);
  return { os, home, mounts, wslDistro: readEnv("WSL_DISTRO_NAME") ?? (inWsl ? UNNAMED_DISTRO : undefined) };
}

/** A mount that only WSL makes: WSL2's drivers, WSL1's own disk, or a Windows drive. */
export function isWslMount({ point, type, source, options }: Mount): boolean {
  return point === "/usr/lib/wsl/drivers" || ["wslfs", "lxfs", "drvfs"].includes(type) ||
    (type === "9p" && options.includes("aname=drvfs")) || (type === "virtiofs" && source.startsWith("drvfs"));
}

/** Whether Deno was started with -A and nothing was revoked since. */
export function holdsEveryPermission(): boolean {
  return PERMISSIONS.every((name) => isGranted({ name }));
}

/** Reads the format of /proc/self/mountinfo. */
export function parseMountTable(text: string): Mount[] {
  return text.split("\n").flatMap((line) => {
    const fields = line.split(" ").map(unescapeOctal);
    const separator = fields.indexOf("-", 6);
    if (separator < 0) return [];
    // 9p writes a Windows path into its options as it is, spaces included.
    const [type, source, ...options] = fields.slice(separator + 1);
    const [subfolder, point] = fields.slice(3);
    return [{ point, type, source, options: options.join(" "), ...subfolder !== "/" && { subfolder } }];
  });
}

/** Only the escapes that the kernel writes, so that a bare `C:\2024` stays as it is. */
function unescapeOctal(field: string): string {
  return field.replace(/\\(011|012|040|043|054|134)/g, (_, digits) => String.fromCharCode(parseInt(digits, 8)));
}

function readMountTable(): string {
  try {
    if (!mountTable && !holdsEveryPermission()) return "";
    mountTable ??= Deno.openSync("/proc/self/mountinfo");
    mountTable.seekSync(0, Deno.SeekMode.Start);
    const decoder = new TextDecoder();
    const buffer = new Uint8Array(16 * 1024);
    let text = "";
    for (let count; (count = mountTable.readSync(buffer));) {
      text += decoder.decode(buffer.subarray(0, count), { stream: true });
    }
    return text;
  } catch {
    return "";
  }
}
