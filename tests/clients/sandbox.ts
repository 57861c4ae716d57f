// Runs another maker's client with a fresh home folder and no network.
import assert from "node:assert/strict";
import os from "node:os";
import { writeTree } from "../support/tree.ts";
import { runProgram } from "../support/program.ts";

const TIME_LIMIT_MS = 240_000;

export class Sandbox {
  constructor(scene) {
    assert.deepEqual(Object.keys(os.networkInterfaces()), ["lo"], "Run this through `deno task test:clients`.");
    this.scene = scene;
    this.home = `${scene.base}/home`;
    this.env = { HOME: this.home, PATH: Deno.env.get("PATH"), NO_COLOR: "1" };
    this.write({ "work/.keep": "" });
  }

  /** Writes files under the home folder. */
  write = (files) => writeTree(this.home, files);

  /** What `fencefs config` prints for the scene's root. */
  printedConfig(client, flags) {
    const printed = runProgram(["config", `--client=${client}`, ...flags, this.scene.root], { env: this.env });
    assert.equal(printed.status, 0, printed.stderr);
    return printed.stdout;
  }

  async run([program, ...args], env = {}) {
    const { code, stdout, stderr } = await new Deno.Command(program, {
      args,
      cwd: `${this.home}/work`,
      clearEnv: true,
      env: { ...this.env, ...env },
      stdin: "null",
      signal: AbortSignal.timeout(TIME_LIMIT_MS),
    }).output();
    const decoder = new TextDecoder();
    return { code, stdout: decoder.decode(stdout), stderr: decoder.decode(stderr) };
  }
}
