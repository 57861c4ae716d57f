// Runs the program under test without a client, to see its streams and exit code as they are.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { serverCommand } from "./server.ts";

/** Runs it to its end. Options are `spawnSync`'s, such as `cwd`, `input` and `encoding`. */
export function runProgram(args, options = {}) {
  const [program, ...words] = serverCommand();
  return spawnSync(program, [...words, ...args], { encoding: "utf8", input: "", timeout: 60_000, ...options });
}

/** Runs it on a terminal of its own and types `input`. Needs util-linux's `script`. Both streams come as stdout. */
export function runOnTerminal(args, input, env) {
  const line = [...serverCommand(), ...args].map((word) => `'${word.replaceAll("'", "'\\''")}'`).join(" ");
  return spawnSync("script", ["-qec", line, "/dev/null"], { encoding: "utf8", input, env, timeout: 60_000 });
}

export const NO_TERMINAL = Deno.build.os !== "linux" || spawnSync("script", ["--version"]).status !== 0;

/** A server on a scene's root, spoken to line by line. */
export class Wire {
  constructor(scene, flags = [], { stderr = "ignore" } = {}) {
    const [program, ...words] = serverCommand();
    this.child = spawn(program, [...words, `--backup-dir=${scene.store}`, ...flags, scene.root], {
      stdio: ["pipe", "pipe", stderr],
    });
    this.exitCode = once(this.child, "exit").then(([code]) => code);
    this.lines = createInterface({ input: this.child.stdout })[Symbol.asyncIterator]();
  }

  write = (text) => this.child.stdin.write(text);
  send = (message) => this.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  call = (id, name, args) => this.send({ id, method: "tools/call", params: { name, arguments: args } });

  /** The next message, or the next one that passes `wanted`. */
  async next(wanted = () => true) {
    const message = JSON.parse((await this.lines.next()).value);
    return wanted(message) ? message : this.next(wanted);
  }

  async initialize(capabilities = {}) {
    const params = { protocolVersion: "2025-06-18", capabilities, clientInfo: { name: "wire", version: "1" } };
    this.send({ id: 0, method: "initialize", params });
    await this.next();
    this.send({ method: "notifications/initialized" });
    return this;
  }

  async [Symbol.asyncDispose]() {
    this.child.kill("SIGKILL");
    await this.exitCode;
  }
}
