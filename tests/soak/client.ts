// A client that can cancel calls and stop reading, of a server with few open files to spare.
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { BUNDLE_FLAGS } from "../../src/base/program.ts";

const OPEN_FILES = 128;
const ANSWER_MS = 60_000;
const MS_PER_CLOCK_TICK = 10;

export class SoakClient {
  stderr = "";
  #waiting = new Map();
  #lastId = 0;

  constructor(entry, args) {
    const deno = [Deno.execPath(), "run", "-A", ...BUNDLE_FLAGS, entry];
    this.child = spawn("sh", ["-c", `ulimit -n ${OPEN_FILES} && exec "$@"`, "sh", ...deno, ...args]);
    this.child.stderr.on("data", (chunk) => this.stderr += chunk);
    this.closed = once(this.child, "close").then(() => {
      for (const { reject } of this.#waiting.values()) {
        reject(new Error(`The server ended: ${this.stderr.slice(-2000)}`));
      }
    });
    createInterface({ input: this.child.stdout }).on("line", (line) => {
      const message = JSON.parse(line);
      this.#waiting.get(message.id)?.resolve(message);
    });
  }

  async initialize() {
    const clientInfo = { name: "soak", version: "1" };
    await this.#request("initialize", { protocolVersion: "2025-06-18", capabilities: {}, clientInfo });
    this.#send({ method: "notifications/initialized" });
  }

  /** Resolves to `{text}`, `{error}` or `{cancelled}`. Rejects if a call that was not cancelled gets no answer. */
  async call(name, args, cancelAfterMs) {
    const { result, error, cancelled } = await this.#request("tools/call", { name, arguments: args }, cancelAfterMs);
    if (!result) return { error, cancelled };
    const { text } = result.content[0];
    return result.isError ? JSON.parse(text) : { text };
  }

  async stopReading(ms) {
    this.child.stdout.pause();
    await sleep(ms);
    this.child.stdout.resume();
  }

  /** The processor time of the server and of the programs that it ran. */
  cpuMs() {
    const ticks = fs.readFileSync(`/proc/${this.child.pid}/stat`, "utf8").split(") ")[1].split(" ").slice(11, 15);
    return ticks.reduce((sum, count) => sum + count * MS_PER_CLOCK_TICK, 0);
  }

  async #request(method, params, cancelAfterMs) {
    const [id, answer] = [++this.#lastId, Promise.withResolvers()];
    const cancel = () => {
      this.#send({ method: "notifications/cancelled", params: { requestId: id } });
      answer.resolve({ cancelled: true });
    };
    const giveUp = () => answer.reject(new Error(`No answer to ${JSON.stringify(params).slice(0, 200)}`));
    const timer = cancelAfterMs === undefined ? setTimeout(giveUp, ANSWER_MS) : setTimeout(cancel, cancelAfterMs);
    this.#waiting.set(id, answer);
    this.#send({ id, method, params });
    try {
      return await answer.promise;
    } finally {
      clearTimeout(timer);
      this.#waiting.delete(id);
    }
  }

  #send(message) {
    this.child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  }

  async [Symbol.asyncDispose]() {
    this.child.kill("SIGKILL");
    await this.closed;
  }
}
