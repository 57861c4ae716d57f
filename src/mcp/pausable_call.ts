import type { Caller } from "../host/session.ts";
import type { Approval, CallReply } from "../threads/core_messages.ts";
import { type ClientCall, progressOf } from "./client_call.ts";

/** Where a call stops: at its end, or at a question for a person. */
type Stop = { reply: CallReply } | { question: string };

/** One call of a session, which spans several requests if it asks for approval. */
export class PausableCall {
  readonly #controller = new AbortController();
  readonly #ended: Promise<Stop>;
  #asked = Promise.withResolvers<Stop>();
  #approval?: PromiseWithResolvers<Approval>;
  /** That of the request that is open now. */
  #progress: Caller["progress"];

  /** Starts the call at once, which keeps its place among the client's changes. */
  constructor(first: ClientCall, start: (caller: Caller) => Promise<CallReply>) {
    this.#ended = start({
      signal: this.#controller.signal,
      approve: (question) => this.#ask(question),
      progress: progressOf(first) && (async (progress) => await this.#progress?.(progress)),
    }).then((reply) => ({ reply }));
  }

  /** Runs to the next stop. Meanwhile `request` gets the progress, and can cancel the call. */
  async runFor(request: ClientCall, approval?: Approval): Promise<Stop> {
    this.#progress = progressOf(request);
    request.signal.addEventListener("abort", this.cancel);
    if (request.signal.aborted) this.cancel();
    if (approval) this.#approval?.resolve(approval);
    try {
      return await Promise.race([this.#ended, this.#asked.promise]);
    } finally {
      request.signal.removeEventListener("abort", this.cancel);
      this.#progress = undefined;
      this.#asked = Promise.withResolvers();
    }
  }

  readonly cancel = (): void => {
    this.#controller.abort();
    this.#approval?.resolve("denied");
  };

  #ask(question: string): Promise<Approval> {
    this.#approval = Promise.withResolvers();
    this.#asked.resolve({ question });
    return this.#approval.promise;
  }
}
