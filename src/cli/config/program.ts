// The words that start this program again, from any folder, with any PATH, and after caches have been cleaned.
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { StartError } from "../../base/errors.ts";
import { BUNDLE_FLAGS, HEAP_FLAG, PROGRAM_FOLDER, RUNS_FROM_SOURCE } from "../../base/program.ts";
import { VERSION } from "../../base/version.ts";
import { programOnPath } from "../../broker/programs/installed.ts";
import type { Invocation } from "../invocation.ts";

/** The folder that npx made for one package. */
const NPX_FOLDER = /^.*[\\/]_npx[\\/][^\\/]+(?=[\\/])/;
/** Where npx, pnpm dlx, bunx and Deno unpack what they run. */
const PACKAGE_CACHE = /[\\/](_npx|pnpm(-cache)?[\\/]dlx|bunx-[^\\/]+|deno[\\/]npm)[\\/]/;
/** Homebrew deletes a version's folder after an upgrade, and keeps a link to the current one. */
const HOMEBREW_VERSION = /\/Cellar\/([^/]+)\/[^/]+\//;

export interface Program {
  words: string[];
  /** What it needs in its environment. */
  env: Record<string, string>;
}

/** With --wsl, wraps the program for a Windows client. Its variables do not reach WSL, so `env` goes in the command. */
export function startingWords({ wsl }: Invocation, words: string[], env: Record<string, string>): string[] {
  if (wsl === undefined) return words;
  if (Deno.build.os !== "linux") {
    throw new StartError(`--wsl: Only the Linux build knows its own path. Run this command with it, inside ${wsl}.`);
  }
  const assignments = Object.entries(env).map(([name, value]) => `${name}=${value}`);
  // --exec keeps the distro's shell from reading the arguments.
  return ["wsl.exe", "-d", wsl, "--exec", ...assignments.length > 0 ? ["env", ...assignments] : [], ...words];
}

export function ownProgram(): Program {
  const runtime = Deno.execPath().replace(HOMEBREW_VERSION, "/opt/$1/");
  const script = Deno.build.standalone ? runtime : fileURLToPath(Deno.mainModule);
  const npxFolder = NPX_FOLDER.exec(script)?.[0];
  if (npxFolder) return throughNpx(["--package", packageRunBy(npxFolder), "fencefs"]);
  if (PACKAGE_CACHE.test(script) || (PACKAGE_CACHE.test(runtime) && !NPX_FOLDER.test(runtime))) {
    throw new StartError("fencefs runs from a cache that may be emptied. Install it, and run config with that copy.");
  }
  if (Deno.build.standalone) return { words: [runtime], env: {} };
  const options = RUNS_FROM_SOURCE
    ? ["--config", fileURLToPath(new URL("deno.json", PROGRAM_FOLDER)), HEAP_FLAG]
    : BUNDLE_FLAGS;
  const args = ["run", "-A", ...options, script];
  return NPX_FOLDER.test(runtime)
    ? throughNpx([`deno@${Deno.version.deno}`, ...args])
    : { words: [runtime, ...args], env: {} };
}

/** npx fetches the package again if its cache has gone. */
function throughNpx(args: string[]): Program {
  if (Deno.build.os === "windows") return { words: ["cmd", "/c", "npx", "--yes", ...args], env: {} };
  const [npx, node] = ["npx", "node"].map((name) => programOnPath(name, (path) => !PACKAGE_CACHE.test(path)));
  if (!npx || !node) throw new StartError("fencefs runs from the cache of npx, and npx or node is not on PATH.");
  // npx finds node on PATH, and a desktop client's PATH is short.
  const folders = new Set([resolve(node, ".."), "/usr/local/bin", "/usr/bin", "/bin"]);
  return { words: [npx, "--yes", ...args], env: { PATH: [...folders].join(":") } };
}

/** What npx was asked to run: a tarball, a git URL or a version in the registry. */
function packageRunBy(npxFolder: string): string {
  const source = String(JSON.parse(Deno.readTextFileSync(join(npxFolder, "package.json"))).dependencies?.fencefs);
  if (source.startsWith("file:")) return `file:${resolve(npxFolder, source.slice("file:".length))}`;
  return source.includes(":") ? source : `fencefs@${VERSION}`;
}
