import type { Transport } from "@modelcontextprotocol/sdk/shared/transport";
// @ts-types="@modelcontextprotocol/sdk/types"
import { ErrorCode, type JSONRPCMessage, type RequestId } from "@modelcontextprotocol/sdk/types.js";
import { messageOf } from "../base/errors.ts";
import { LIMITS } from "../base/limits.ts";
import { log } from "../base/log.ts";
import { Queue } from "../base/queue.ts";
import { writeAll, type Writer } from "../base/write_all.ts";
import { readIncoming } from "./incoming.ts";
import { type Line, LineSplitter } from "./line_splitter.ts";

const READ_BYTES = 256 * 1024;

interface Reader {
  read(buffer: Uint8Array): Promise<number | null>;
}

/**
 * JSON-RPC, one message per line. It replaces the SDK's stdio transport, which takes quadratic time and goes silent on
 * a large message. It closes when its input has ended and every request is answered, or when its output breaks.
 */
export class LineTransport implements Transport {
  onclose?: () => void;
  onmessage?: (message: JSONRPCMessage) => void;

  /** The requests that still need a response: the client's, and ours. */
  readonly #incoming = new Set<RequestId>();
  readonly #outgoing = new Set<RequestId>();
  readonly #writes = new Queue();
  #inputEnded = false;
  #closed = false;

  constructor(private readonly input: Reader, private readonly output: Writer) {}

  start(): Promise<void> {
    this.#readAll().catch((error) => log("error", `Reading from the client failed: ${messageOf(error)}`)).then(() => {
      this.#inputEnded = true;
      this.#closeWhenAnswered();
    });
    return Promise.resolve();
  }

  send(message: JSONRPCMessage): Promise<void> {
    track(message, this.#outgoing, this.#incoming);
    const written = this.#write(message);
    if (this.#inputEnded) this.#closeWhenAnswered();
    return written;
  }

  close(): Promise<void> {
    if (!this.#closed) {
      this.#closed = true;
      this.onclose?.();
    }
    return Promise.resolve();
  }

  async #readAll(): Promise<void> {
    const splitter = new LineSplitter(LIMITS.message.value);
    const buffer = new Uint8Array(READ_BYTES);
    for (let count; (count = await this.input.read(buffer)) !== null && !this.#closed;) {
      for (const line of splitter.push(buffer.subarray(0, count))) this.#receive(line);
    }
    this.#receive(splitter.take());
  }

  #receive(line: Line): void {
    if (this.#closed) return;
    const { message, refusal } = readIncoming(line);
    if (refusal) this.#write(refusal);
    if (message) this.#deliver(message);
  }

  #deliver(message: JSONRPCMessage): void {
    track(message, this.#incoming, this.#outgoing);
    this.onmessage?.(message);
  }

  /** Asynchronous, so that a client that is slow to read never stops us from reading. */
  #write(message: object): Promise<void> {
    const line = `${JSON.stringify(message)}\n`;
    return this.#writes.run(() => writeAll(this.output, line)).catch(() => this.close());
  }

  #closeWhenAnswered(): void {
    // No response can come now, and a call may be waiting for one.
    for (const id of this.#outgoing) {
      this.#deliver({ jsonrpc: "2.0", id, error: { code: ErrorCode.ConnectionClosed, message: "stdin is closed" } });
    }
    if (this.#incoming.size === 0) this.#writes.run(() => this.close());
  }
}

/** Updates the open requests of the side that sent `message`, and of the side that gets it. */
function track(message: JSONRPCMessage, senders: Set<RequestId>, receivers: Set<RequestId>): void {
  if (!("method" in message)) receivers.delete(message.id as RequestId);
  else if ("id" in message) senders.add(message.id);
  else if (message.method === "notifications/cancelled") senders.delete(message.params?.requestId as RequestId);
}
