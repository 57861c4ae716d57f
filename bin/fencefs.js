#!/usr/bin/env node
// The npm package's command. It runs the bundle with Deno, or the source if there is no bundle, as in a git install.
import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { constants } from "node:os";
import process from "node:process";
import { fileURLToPath } from "node:url";

const inPackage = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));

/** The program in Deno's package for this platform, which needs no install script. Else the one on PATH. */
function findDeno() {
  const { platform, arch } = process;
  const build = `@deno/${platform}-${arch}${platform === "linux" ? "-glibc" : ""}`;
  try {
    const denoPackage = createRequire(import.meta.url).resolve("deno/package.json");
    return createRequire(denoPackage).resolve(`${build}/${platform === "win32" ? "deno.exe" : "deno"}`);
  } catch {
    return "deno";
  }
}

const program = existsSync(inPackage("dist/fencefs.js"))
  ? ["--config", inPackage("dist/deno.json"), inPackage("dist/fencefs.js")]
  : ["--config", inPackage("deno.json"), "--frozen", inPackage("main.ts")];
const flags = ["-A", "--no-prompt", "--quiet", "--v8-flags=--max-semi-space-size=8"];
const child = spawn(findDeno(), ["run", ...flags, ...program, ...process.argv.slice(2)], {
  stdio: "inherit",
  env: { ...process.env, DENO_NO_UPDATE_CHECK: "1" },
});
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => child.kill(signal));
child.on("exit", (code, signal) => process.exit(code ?? 128 + constants.signals[signal]));
child.on("error", ({ message }) => {
  console.error(
    `fencefs could not start Deno (${message}). Reinstall with optional dependencies, or put deno on PATH.`,
  );
  process.exit(1);
});
