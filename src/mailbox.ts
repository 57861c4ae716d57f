// A short cut between two threads. A turn of Deno's event loop and a MessageEvent each cost about as much as reading a
// small file, so a thread that has nothing else to do sleeps on shared memory and takes its next message from there.
import type { Endpoint } from "./rpc.ts";

const LETTER_BYTES = 1024 ** 2;
/** Timers and async calls stand still while a thread sleeps here, so it goes back to its event loop this often. */
const LONGEST_AWAY_FROM_LOOP_MS = 1000;
/** The words at the start of a box. `IN_PORT` counts the messages that went by port and have not arrived. */
const [STATE, LENGTH, IN_PORT, WORDS] = [0, 1, 2, 3];
/** A box's state. The sender changes it only from LISTENING, by compare-and-exchange. */
const [AWAY, LISTENING, FULL] = [0, 1, 2];

const encoder = new TextEncoder();
const decoder = new TextDecoder();

/** One thread's own box, and the other thread's. */
export type Boxes = [own: SharedArrayBuffer, other: SharedArrayBuffer];

export function createBoxes(): Boxes {
  const size = WORDS * Int32Array.BYTES_PER_ELEMENT + LETTER_BYTES;
  return [new SharedArrayBuffer(size), new SharedArrayBuffer(size)];
}

export interface Waiting {
  /** Asked at each sending: how long this thread may then sleep until a message comes. */
  patienceMs(): number;
  /** How long it first stays awake. Waking a processor takes a good part of a quick call's time. */
  awakeMs: number;
}

interface Box {
  words: Int32Array;
  letter: Uint8Array;
}

/** Stands in for a port. Messages arrive once and in order, whichever way each went. */
export class Mailbox implements Endpoint {
  onmessage: Endpoint["onmessage"] = null;
  readonly #own: Box;
  readonly #other: Box;
  #lastPortMessage = -Infinity;

  constructor(private readonly port: Endpoint, boxes: Boxes, private readonly waiting: Waiting) {
    [this.#own, this.#other] = boxes.map((memory) => ({
      words: new Int32Array(memory, 0, WORDS),
      letter: new Uint8Array(memory, memory.byteLength - LETTER_BYTES),
    }));
    port.onmessage = (event) => {
      this.#lastPortMessage = performance.now();
      Atomics.sub(this.#own.words, IN_PORT, 1);
      this.onmessage?.(event);
    };
  }

  postMessage(message: unknown, transfer?: Transferable[]): void {
    const patienceMs = Math.min(
      this.waiting.patienceMs(),
      this.#lastPortMessage + LONGEST_AWAY_FROM_LOOP_MS - performance.now(),
    );
    // Before the sending, since the answer may come before this thread runs again.
    if (patienceMs > 0 && Atomics.compareExchange(this.#own.words, STATE, AWAY, LISTENING) === AWAY) {
      Promise.resolve().then(() => this.#listen(patienceMs));
    }
    const { words } = this.#other;
    if (!this.#putInBox(message)) {
      this.port.postMessage(message, transfer);
      Atomics.add(words, IN_PORT, 1);
      Atomics.compareExchange(words, STATE, LISTENING, AWAY);
    }
    Atomics.notify(words, STATE);
  }

  #putInBox(message: unknown): boolean {
    const { words, letter } = this.#other;
    if (Atomics.load(words, STATE) !== LISTENING || Atomics.load(words, IN_PORT) > 0) return false;
    if (mostJsonBytes(message) > LETTER_BYTES) return false;
    words[LENGTH] = encoder.encodeInto(JSON.stringify(message), letter).written;
    return Atomics.compareExchange(words, STATE, LISTENING, FULL) === LISTENING;
  }

  #listen(patienceMs: number): void {
    const { words, letter } = this.#own;
    const isWaiting = (): boolean => Atomics.load(words, STATE) === LISTENING && Atomics.load(words, IN_PORT) <= 0;
    for (const end = performance.now() + this.waiting.awakeMs; isWaiting() && performance.now() < end;);
    if (isWaiting()) Atomics.wait(words, STATE, LISTENING, patienceMs);
    if (Atomics.exchange(words, STATE, AWAY) !== FULL) return;
    this.onmessage?.({ data: JSON.parse(decoder.decode(letter.subarray(0, words[LENGTH]))) } as MessageEvent);
  }
}

/** Infinity for what JSON would change, apart from dropping a field that is undefined. */
function mostJsonBytes(value: unknown): number {
  if (typeof value === "string") return value.length * 6 + 2;
  if (value === null || typeof value === "boolean" || Number.isFinite(value)) return 25;
  let bytes = 2;
  if (Array.isArray(value)) {
    for (const item of value) bytes += mostJsonBytes(item) + 1;
    return bytes;
  }
  if (value === undefined || Object.getPrototypeOf(value) !== Object.prototype) return Infinity;
  for (const name in value) {
    const field = (value as Record<string, unknown>)[name];
    if (field !== undefined) bytes += name.length * 6 + mostJsonBytes(field) + 4;
  }
  return bytes;
}
