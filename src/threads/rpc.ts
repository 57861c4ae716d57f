// Calls between threads. Each side serves an object and holds a proxy of the other side's.
import { type ErrorCode, messageOf, ToolError } from "../base/errors.ts";

/** A Worker, a MessagePort, or a Worker's own global scope. */
export interface Endpoint {
  onmessage: ((event: MessageEvent) => void) | null;
  postMessage(message: unknown, transfer?: Transferable[]): void;
}

type Failure =
  | { code: ErrorCode; message: string; hint: string; details: Record<string, unknown> }
  | { name: string; message: string; code?: unknown };
type Request = { id: number; method: string; args: unknown[] };
type Response = { id: number; value?: unknown; failure?: Failure };

export class Rpc<Remote> {
  /** The other side's methods. An argument that is a MessagePort is transferred. */
  readonly remote: Remote;
  readonly #endpoint: Endpoint;
  readonly #local: object;
  readonly #waiting = new Map<number, PromiseWithResolvers<unknown>>();
  #lastId = 0;
  #broken?: Error;

  /** @param local A plain object. The other side can call its own properties and nothing else. */
  constructor(endpoint: Endpoint, local: object = {}) {
    this.#endpoint = endpoint;
    this.#local = local;
    this.remote = new Proxy({}, {
      // Without the exception, awaiting the proxy would take it for a promise.
      get: (_, method: string) => method === "then" ? undefined : (...args: unknown[]) => this.#send(method, args),
    }) as Remote;
    endpoint.onmessage = ({ data }: MessageEvent) => "method" in data ? this.#serve(data) : this.#settle(data);
  }

  /** Rejects every unanswered call, and every later one, because the other side is gone. */
  abandon(reason: Error): void {
    this.#broken = reason;
    for (const { reject } of this.#waiting.values()) reject(reason);
    this.#waiting.clear();
  }

  #send(method: string, args: unknown[]): Promise<unknown> {
    if (this.#broken) return Promise.reject(this.#broken);
    const id = ++this.#lastId;
    const answer = Promise.withResolvers<unknown>();
    try {
      const ports = args.filter((arg) => arg instanceof MessagePort);
      // Even an empty list takes Deno's slow path.
      this.#endpoint.postMessage({ id, method, args }, ports.length > 0 ? ports : undefined);
      this.#waiting.set(id, answer);
    } catch (error) {
      answer.reject(error);
    }
    return answer.promise;
  }

  async #serve({ id, method, args }: Request): Promise<void> {
    const response: Response = { id };
    try {
      if (!Object.hasOwn(this.#local, method)) throw new Error(`"${method}" is not served on this port.`);
      response.value = await Reflect.apply(Reflect.get(this.#local, method), this.#local, args);
    } catch (error) {
      response.failure = toFailure(error);
    }
    try {
      this.#endpoint.postMessage(response);
    } catch (error) {
      this.#endpoint.postMessage({ id, failure: toFailure(error) });
    }
  }

  #settle({ id, value, failure }: Response): void {
    const answer = this.#waiting.get(id);
    this.#waiting.delete(id);
    if (failure) answer?.reject(toError(failure));
    else answer?.resolve(value);
  }
}

/** The way from inside a Worker to the thread that started it. */
export function parentEndpoint(): Endpoint {
  return self as unknown as Endpoint;
}

function toFailure(error: unknown): Failure {
  const message = messageOf(error);
  if (error instanceof ToolError) return { code: error.code, message, hint: error.hint, details: error.details };
  if (error instanceof Error) return { name: error.name, message, code: Reflect.get(error, "code") };
  return { name: "Error", message };
}

function toError(failure: Failure): Error {
  if ("hint" in failure) return new ToolError(failure.code, failure.message, failure.hint, failure.details);
  const Kind: ErrorConstructor = Reflect.get(Deno.errors, failure.name) ?? Error;
  return Object.defineProperties(new Kind(failure.message), {
    name: { value: failure.name },
    code: { value: failure.code },
  });
}
