// Runs the real fences, in a process of their own, around the core in ./core.ts.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { landlockAbi, MINIMUM_ABI } from "../../../src/fence/landlock.ts";
import { Rpc } from "../../../src/threads/rpc.ts";

/** Tests that need Landlock are skipped where the kernel lacks it. */
export const NO_LANDLOCK = landlockAbi() < MINIMUM_ABI;
export const writable = (...paths) => paths.map((path) => ({ path, access: "write" }));
const here = (name) => fileURLToPath(new URL(name, import.meta.url));

export class Probe {
  lastId = 0;

  constructor(scene, { settings = {}, flags = ["-A"], importMap = "import_map.json", approve } = {}) {
    const options = ["--no-config", "--unstable-worker-options", "--import-map", here(importMap)];
    const args = [
      "run",
      ...flags,
      ...options,
      here("main.ts"),
      JSON.stringify({ backupDir: scene.store, ...settings }),
    ];
    this.child = spawn(Deno.execPath(), args, { stdio: ["pipe", "pipe", "pipe"] });
    let stderr = "";
    this.child.stderr.on("data", (chunk) => stderr += chunk);
    const endpoint = { postMessage: (message) => this.child.stdin.write(`${JSON.stringify(message)}\n`) };
    const rpc = new Rpc(endpoint, { approve });
    this.fence = rpc.remote;
    createInterface({ input: this.child.stdout }).on("line", (line) => endpoint.onmessage({ data: JSON.parse(line) }));
    this.exited = once(this.child, "close").then(([code]) => {
      rpc.abandon(new Error(`the process ended: ${stderr}`));
      return code;
    });
  }

  static async start(scene, { roots = writable(scene.root), ...options } = {}) {
    const probe = new Probe(scene, options);
    await probe.fence.setRoots(roots);
    return probe;
  }

  /** Resolves to `{value}`, to `{refused}` with the error's name, or to the fence's own `{error}`. */
  async attempt(tool, ...list) {
    const reply = await this.fence.call({ id: ++this.lastId, tool, args: { list }, wantsProgress: false });
    return reply.structuredContent ?? JSON.parse(reply.content[0].text);
  }

  async ok(tool, ...list) {
    const { value, refused, error } = await this.attempt(tool, ...list);
    assert.equal(refused ?? error, undefined);
    return value;
  }

  /** Reading and writing, both sync and async, all fail with this error. */
  async cannotTouch(path, refused) {
    for (const tool of ["readSync", "read", "writeSync", "write"]) {
      assert.deepEqual(await this.attempt(tool, path), { refused }, tool);
    }
  }

  async [Symbol.asyncDispose]() {
    this.child.stdin.end();
    assert.equal(await this.exited, 0);
  }
}
