// A Claude Desktop extension (.mcpb) is a zip file of manifest.json and the server.
import { type Zippable, zipSync } from "fflate";
import npmPackage from "../../package.json" with { type: "json" };
import { VERSION } from "../../src/base/version.ts";
import type { Jail } from "./jail.ts";
import { LICENCES_FILE } from "./licences.ts";

const MADE_ON_UNIX = 3;
/** Claude Desktop unpacks every file as 0600. The paths are the script's arguments, so the shell never parses them. */
const MAKE_RUNNABLE_AND_RUN = '[ -x "$0" ] || command -p chmod u+x "$0" && exec "$0" "$@"';

export function desktopExtension(
  { target, binary, licences, jail }: { target: string; binary: string; licences: string; jail?: Jail },
): Uint8Array {
  const platform = target.includes("windows") ? "win32" : target.includes("darwin") ? "darwin" : "linux";
  const entry = platform === "win32" ? "server/fencefs.exe" : "server/fencefs";
  const program = `\${__dirname}/${entry}`;
  const [command, ...launchArgs] = platform === "win32" ? [program] : ["/bin/sh", "-c", MAKE_RUNNABLE_AND_RUN, program];
  const manifest = {
    manifest_version: "0.3",
    name: npmPackage.name,
    version: VERSION,
    description: npmPackage.description,
    author: { name: npmPackage.author },
    license: npmPackage.license,
    server: {
      type: "binary",
      entry_point: entry,
      mcp_config: {
        command,
        args: [...launchArgs, ...jail ? [`--backup-dir=${jail.store}`] : [], "${user_config.folders}"],
      },
    },
    tools_generated: true,
    compatibility: { platforms: [platform] },
    user_config: {
      folders: {
        type: "directory",
        title: "Folders",
        description: "The folders that the agent may read and change.",
        multiple: true,
        required: true,
        default: jail?.folders,
      },
    },
  };
  return zipSync({
    "manifest.json": withMode(0o644, new TextEncoder().encode(`${JSON.stringify(manifest, null, 2)}\n`)),
    "LICENSE": withMode(0o644, Deno.readFileSync(new URL("../../LICENSE", import.meta.url))),
    [LICENCES_FILE]: withMode(0o644, Deno.readFileSync(licences)),
    [entry]: withMode(0o755, Deno.readFileSync(binary)),
  });
}

function withMode(mode: number, bytes: Uint8Array): Zippable[string] {
  return [bytes, { os: MADE_ON_UNIX, attrs: (0o100000 | mode) << 16 }];
}
