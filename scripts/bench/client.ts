// The one MCP client that drives both servers. It validates no schemas, since that cost would pull every ratio
// towards 1.
import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { createInterface } from "node:readline";

export interface Reply {
  content: { text?: string }[];
  structuredContent?: Record<string, unknown>;
  isError?: boolean;
}

const HANDSHAKE = { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "bench", version: "1" } };

export class Client implements AsyncDisposable {
  readonly #child: ChildProcessWithoutNullStreams;
  readonly #closed: Promise<void>;
  readonly #waiting = new Map<number, PromiseWithResolvers<unknown>>();
  #lastId = 0;
  #stderr = "";

  private constructor([program, ...args]: string[]) {
    this.#child = spawn(program, args);
    this.#child.stderr.on("data", (text) => this.#stderr += text);
    this.#child.stdin.on("error", (error) => this.#stderr += error.message);
    createInterface({ input: this.#child.stdout }).on("line", (line) => this.#receive(line));
    this.#closed = new Promise((resolve) => this.#child.on("close", resolve).on("error", resolve)).then(() => {
      for (const { reject } of this.#waiting.values()) reject(new Error(`${program} stopped: ${this.#stderr}`));
    });
  }

  /** Starts a server and completes the MCP handshake. */
  static async start(command: string[]): Promise<Client> {
    const client = new Client(command);
    await client.request("initialize", HANDSHAKE);
    client.#send({ method: "notifications/initialized" });
    return client;
  }

  request(method: string, params: object): Promise<unknown> {
    const answer = Promise.withResolvers<unknown>();
    this.#waiting.set(++this.#lastId, answer);
    this.#send({ id: this.#lastId, method, params });
    return answer.promise;
  }

  /** Rejects if the tool reports an error. */
  async call(name: string, args: object): Promise<Reply> {
    const reply = await this.request("tools/call", { name, arguments: args }) as Reply;
    if (reply.isError) throw new Error(`${name} failed: ${reply.content[0].text}`);
    return reply;
  }

  /** The peak resident memory of the server, without its child processes. */
  peakMegabytes(): number {
    if (Deno.build.os !== "linux") throw new Error("Peak memory is read from /proc, which only Linux has.");
    return Number(/VmHWM:\s*(\d+)/.exec(Deno.readTextFileSync(`/proc/${this.#child.pid}/status`))![1]) / 1024;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#child.stdin.end();
    await this.#closed;
  }

  #send(message: object): void {
    this.#child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  }

  #receive(line: string): void {
    const { id, result, error } = JSON.parse(line);
    const answer = this.#waiting.get(id);
    this.#waiting.delete(id);
    if (error) answer?.reject(new Error(error.message));
    else answer?.resolve(result);
  }
}
