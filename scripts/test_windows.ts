// Usage: test_windows.ts [PATHS and flags for `deno test`]. Runs the end-to-end tests on the Windows build of Deno:
// directly on Windows, and under Wine on Debian.
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { BUNDLE_FLAGS } from "../src/base/program.ts";
import { fetchPackage, npmCache } from "./fetch_package.ts";

/** What runs when no path is given, by folder: the tests that the OS bears on, and some for each feature. */
const USUAL = {
  "cli": "call config start",
  "code": "imports patterns",
  "core": "order",
  "files/documents": "edit_cells edit_word older_formats reading",
  "history": "backup revert undo",
  "host": "audit roots",
  "journal": "access format",
  "mcp": "eras tool_calls transport",
  "operations": "replace streamed",
  "policy": "erasing letter_case rules",
  "search": "as_typed ripgrep",
  "tools": "file_changes folders list_directory tables write_file",
  "tools/apply_patch": "files",
  "tools/archive": "archive",
  "tools/read_file": "read_file",
  "web": "access",
  "windows": "changes paths",
};

const PROJECT = fileURLToPath(new URL("../", import.meta.url));
const WINE_ROOT = join(Deno.env.get("XDG_CACHE_HOME") || join(homedir(), ".cache"), "fencefs", "wine-10");
const WINE_PREFIX = "/root/.wine";

const namesPath = Deno.args.some((word) => existsSync(join(PROJECT, word)));
const usual = Object.entries(USUAL).flatMap(([folder, names]) =>
  names.split(" ").map((name) => `tests/${folder}/${name}_test.ts`)
);
const testArgs = namesPath ? Deno.args : [...Deno.args, ...usual];

async function run(program: string, ...args: string[]): Promise<number> {
  return (await new Deno.Command(program, { args, cwd: PROJECT }).spawn().status).code;
}

function runScript(name: string, ...args: string[]): Promise<number> {
  return run(Deno.execPath(), "run", "-A", `scripts/${name}`, ...args);
}

async function testUnderWine(scratch: string): Promise<number> {
  const folder = (name: string): string => {
    Deno.mkdirSync(join(scratch, name), { recursive: true });
    return join(scratch, name);
  };
  const mounts = [
    [PROJECT, "/project"],
    [await fetchPackage(`@deno/win32-x64@${Deno.version.deno}`), "/deno"],
    [folder("bundle"), "/bundle"],
    [folder("cache"), "/cache"],
    [await npmCache(), "/cache/npm"],
    [folder("temp"), `${WINE_PREFIX}/drive_c/users/root/AppData/Local/Temp`],
    [folder("share"), `${WINE_PREFIX}/dosdevices/unc/server/share`],
  ];
  const server = ["Z:/deno/deno.exe", "run", "-A", ...BUNDLE_FLAGS, "Z:/bundle/fencefs.js"];
  const variables = Object.entries({
    DENO_DIR: "Z:\\cache",
    DENO_NO_UPDATE_CHECK: "1",
    NO_COLOR: "1",
    FENCEFS_COMMAND: JSON.stringify(server),
    FENCEFS_TEST_SHARE: "\\\\server\\share",
    FENCEFS_TEST_WINE: "1",
  }).map((pair) => pair.join("="));
  const test = ["wine", "/deno/deno.exe", "test", "-A", "--no-check", "--cached-only", "--parallel", ...testArgs];
  const command = ["env", "--chdir=/project", ...variables, ...test];
  return await run("scripts/wine/install.sh", WINE_ROOT) ||
    await run(Deno.execPath(), "install", "--quiet", "--frozen") ||
    await runScript("bundle.ts", folder("bundle"), "--target", "x86_64-pc-windows-msvc") ||
    await run("scripts/wine/enter.sh", WINE_ROOT, ...mounts.flat(), "--", ...command);
}

if (Deno.build.os === "windows") Deno.exit(await runScript("run_tests.ts", ...testArgs));
if (Deno.build.target !== "x86_64-unknown-linux-gnu" || Deno.uid() !== 0) {
  console.error("These tests need Windows, or root on x64 Debian to run Wine in a chroot. There, run them with sudo.");
  Deno.exit(2);
}
const scratch = Deno.makeTempDirSync({ prefix: "fencefs-wine-" });
try {
  Deno.exitCode = await testUnderWine(scratch);
} finally {
  Deno.removeSync(scratch, { recursive: true });
}
