// Calls between threads. Each side serves an object and holds a proxy of the other side's.
import { type ErrorCode, ToolError } from "../base/errors.ts";

/** A Worker, a MessagePort, or a Worker's own global scope. */
export interface Endpoint {
  onmessage: ((event: MessageEvent) => void) | null;
  postMessage(message: unknown, transfer?: Transferable[]): void;
}

/** An error as plain data. Structured cloning alone would lose its class and its `code`. */
type Failure =
  & { message: string; stack?: string; cause?: Failure }
  & ({ code: ErrorCode; hint: string; details: Record<string, unknown> } | { name: string; code?: unknown });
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
      // It has no `then`, or `await` would take the proxy for a promise.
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
  if (!(error instanceof Error)) return { name: "Error", message: String(error) };
  const { name, message, stack } = error;
  const common = { message, stack, cause: error.cause === undefined ? undefined : toFailure(error.cause) };
  if (error instanceof ToolError) return { ...common, code: error.code, hint: error.hint, details: error.details };
  return { ...common, name, code: Reflect.get(error, "code") };
}

function toError(failure: Failure): Error {
  const { message, stack } = failure;
  const options = failure.cause && { cause: toError(failure.cause) };
  if ("hint" in failure) {
    return Object.assign(new ToolError(failure.code, message, failure.hint, failure.details, options), { stack });
  }
  const { name, code } = failure;
  const Kind: ErrorConstructor = Reflect.get(Deno.errors, name) ?? Error;
  const properties = { name: { value: name }, code: { value: code }, stack: { value: stack } };
  return Object.defineProperties(new Kind(message, options), properties);
}
