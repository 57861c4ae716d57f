// Speaks MCP 2026-07-28 line by line, to send what no SDK client would.
import { Wire } from "./program.ts";

export const ENVELOPE = {
  "io.modelcontextprotocol/protocolVersion": "2026-07-28",
  "io.modelcontextprotocol/clientCapabilities": { elicitation: { form: {} } },
};

export class StatelessWire extends Wire {
  #lastId = 0;

  /** Sends a request and returns its id. */
  post(params, method = "tools/call") {
    this.send({ id: ++this.#lastId, method, params: { _meta: ENVELOPE, ...params } });
    return this.#lastId;
  }

  /** Resolves to the request's result, or to its error. */
  async ask(params, method) {
    const sent = this.post(params, method);
    const { result, error } = await this.next(({ id }) => id === sent);
    return result ?? error;
  }
}

/** What a call that is sent again adds, to approve `question`. */
export function approvalOf({ requestState }) {
  return { requestState, inputResponses: { approval: { action: "accept", content: { approve: true } } } };
}
