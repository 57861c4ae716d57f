import type { JSONRPCMessage, RequestId, Transport } from "@modelcontextprotocol/server";
import { messageOf } from "../base/errors.ts";
import { LIMITS } from "../base/limits.ts";
import { log } from "../base/log.ts";
import type { Writer } from "../base/write_all.ts";
import { readIncoming } from "./incoming.ts";
import { type Line, LineSplitter } from "./line_splitter.ts";
import { Output } from "./output.ts";

const READ_BYTES = 256 * 1024;
/** How much is still read while the output is backed up, so that cancellations and answers get through. */
const READ_AHEAD_BYTES = 1024 ** 2;
/** Roughly what a waiting call takes beyond its own text. */
const REQUEST_OVERHEAD_BYTES = 8 * 1024;
const CONNECTION_CLOSED = -32000;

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

  /** The client's requests that still need a response, each with its share of `#backlogBytes`. */
  readonly #incoming = new Map<RequestId, number>();
  /** Our requests that still need a response. */
  readonly #outgoing = new Set<RequestId>();
  readonly #output: Output;
  readonly #closing = Promise.withResolvers<void>();
  #backlogBytes = 0;
  #onSend?: () => void;
  #inputEnded = false;
  #closed = false;

  constructor(private readonly input: Reader, output: Writer) {
    this.#output = new Output(output);
  }

  get closed(): Promise<void> {
    return this.#closing.promise;
  }

  /** Resolves once the client has caught up with the output. */
  drained(): Promise<void> {
    return this.#output.drained();
  }

  start(): Promise<void> {
    this.#readAll().catch((error) => log("error", `Reading from the client failed: ${messageOf(error)}`)).then(() => {
      this.#inputEnded = true;
      this.#closeWhenAnswered();
    });
    return Promise.resolve();
  }

  send(message: JSONRPCMessage): Promise<void> {
    const isProgress = "method" in message && message.method === "notifications/progress";
    if (isProgress && this.#output.isBackedUp) return Promise.resolve();
    track(message, (id) => this.#outgoing.add(id), (id) => this.#outgoing.delete(id), (id) => this.#forget(id));
    this.#onSend?.();
    const written = this.#write(message);
    if (this.#inputEnded) this.#closeWhenAnswered();
    return written;
  }

  close(): Promise<void> {
    if (!this.#closed) {
      this.#closed = true;
      this.onclose?.();
      this.#closing.resolve();
    }
    return Promise.resolve();
  }

  async #readAll(): Promise<void> {
    const splitter = new LineSplitter(LIMITS.message.value);
    const buffer = new Uint8Array(READ_BYTES);
    let readAhead = 0;
    for (let count; (count = await this.input.read(buffer)) !== null && !this.#closed;) {
      for (const line of splitter.push(buffer.subarray(0, count))) this.#receive(line);
      readAhead = this.#output.isBackedUp ? readAhead + count : 0;
      if (readAhead > READ_AHEAD_BYTES) await this.#output.drained();
      // Never while we wait for an answer, which may be behind more requests.
      while (this.#backlogBytes > LIMITS.waitingRequests.value && this.#outgoing.size === 0) {
        await new Promise<void>((resolve) => this.#onSend = resolve);
      }
    }
    this.#receive(splitter.take());
  }

  #receive(line: Line): void {
    if (this.#closed) return;
    const { message, refusals = [] } = readIncoming(line);
    for (const refusal of refusals) this.#write(refusal);
    if (message) this.#deliver(message, line instanceof Uint8Array ? line.length : 0);
  }

  #deliver(message: JSONRPCMessage, size = 0): void {
    track(message, (id) => this.#remember(id, size), (id) => this.#forget(id), (id) => this.#outgoing.delete(id));
    this.onmessage?.(message);
  }

  #remember(id: RequestId, size: number): void {
    this.#forget(id);
    this.#incoming.set(id, size + REQUEST_OVERHEAD_BYTES);
    this.#backlogBytes += size + REQUEST_OVERHEAD_BYTES;
  }

  #forget(id: RequestId): void {
    this.#backlogBytes -= this.#incoming.get(id) ?? 0;
    this.#incoming.delete(id);
  }

  #write(message: object): Promise<void> {
    return this.#output.write(`${JSON.stringify(message)}\n`).catch(() => this.close());
  }

  #closeWhenAnswered(): void {
    // No response can come now, and a call may be waiting for one.
    for (const id of this.#outgoing) {
      this.#deliver({ jsonrpc: "2.0", id, error: { code: CONNECTION_CLOSED, message: "stdin is closed" } });
    }
    if (this.#incoming.size === 0) this.#output.flushed().then(() => this.close());
  }
}

type OnId = (id: RequestId) => void;

/** Reports which request `message` opens, cancels or answers, if any. */
function track(message: JSONRPCMessage, opens: OnId, cancels: OnId, answers: OnId): void {
  if (!("method" in message)) answers(message.id as RequestId);
  // A subscription lasts as long as the connection, so nothing waits for its answer.
  else if (message.method === "subscriptions/listen") return;
  else if ("id" in message) opens(message.id);
  else if (message.method === "notifications/cancelled") cancels(message.params?.requestId as RequestId);
}
