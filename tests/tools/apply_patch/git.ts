// Real git, with none of the tester's own configuration.
import { execFileSync, spawnSync } from "node:child_process";

export const NO_GIT = spawnSync("git", ["--version"]).status !== 0;

const ENV = { GIT_CONFIG_NOSYSTEM: "1", GIT_CONFIG_GLOBAL: Deno.build.os === "windows" ? "NUL" : "/dev/null" };
const CONFIG = ["user.name=Test", "user.email=test@example.invalid", "core.autocrlf=false", "safe.directory=*"];

export function git(cwd, args, input = "") {
  const words = [...CONFIG.flatMap((setting) => ["-c", setting]), ...args];
  const env = { ...Deno.env.toObject(), ...ENV };
  return execFileSync("git", words, { cwd, env, input, encoding: "utf8", maxBuffer: 2 ** 28, stdio: "pipe" });
}
