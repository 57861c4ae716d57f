import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { PROJECT } from "../support/server.ts";

export const COMPILE = [
  Deno.execPath(),
  "run",
  "-A",
  "--config",
  `${PROJECT}deno.json`,
  `${PROJECT}scripts/compile.ts`,
];
export const BUNDLE = [Deno.execPath(), "run", "-A", `${PROJECT}scripts/bundle.ts`];

/** Runs a program to its end. `env` adds to this process's; other options are `spawnSync`'s. */
export function run([program, ...args], { env, ...options } = {}) {
  return spawnSync(program, args, { encoding: "utf8", input: "", env: { ...Deno.env.toObject(), ...env }, ...options });
}

/** The same, for a program that must succeed. Gives its output. */
export function mustRun(command, options) {
  const { status, stdout, stderr, error } = run(command, options);
  assert.equal(status, 0, `${command.join(" ")}: ${error ?? stderr}`);
  return stdout;
}

export const CAN_CUT_NETWORK = Deno.build.os === "linux" && run(["unshare", "-n", "true"]).status === 0;
