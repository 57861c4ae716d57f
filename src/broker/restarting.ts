import { ToolError } from "../base/errors.ts";
import type { BrokerService } from "../threads/broker_messages.ts";
import type { Scope } from "./scope.ts";
import { createBrokerService } from "./service.ts";

/** One core's service, which can be replaced while its port stays open. */
export class RestartingService {
  /** Passes each request to the current service. */
  readonly requests: object;
  readonly #pending = new Set<(reason: unknown) => void>();
  #life = new AbortController();
  #service: BrokerService;

  constructor(private readonly scope: Scope) {
    this.#service = createBrokerService(scope, this.#life.signal);
    const forward = (name: string) => (...args: unknown[]) => this.#serve(name, args);
    this.requests = Object.fromEntries(Object.keys(this.#service).map((name) => [name, forward(name)]));
  }

  /** Fails every unanswered request, and starts a new service for later ones. */
  restart(): void {
    const error = new ToolError(
      "IO",
      "The server's broker failed during this call, and has been restarted.",
      "Send the call again. If it was a git or issue change, first check whether it took effect.",
      { retryable: true },
    );
    this.#life.abort(error);
    for (const reject of this.#pending) reject(error);
    this.#life = new AbortController();
    this.#service = createBrokerService(this.scope, this.#life.signal);
  }

  /** Frees what the service holds for its core, such as the index's watches. */
  stop(): void {
    this.#life.abort();
  }

  #serve(name: string, args: unknown[]): Promise<unknown> {
    const { promise, resolve, reject } = Promise.withResolvers<unknown>();
    this.#pending.add(reject);
    Promise.try(Reflect.get(this.#service, name), ...args).then(resolve, reject);
    return promise.finally(() => this.#pending.delete(reject));
  }
}
