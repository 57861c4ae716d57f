// Approvals and roots from revision 2026-07-28 on. The server sends no requests: a question is a call's result, and the
// client sends the call again with the answer.
import { isDeepStrictEqual } from "node:util";
import { LIMITS } from "../base/limits.ts";
import type { Caller, Session } from "../host/session.ts";
import type { Approval, CallReply } from "../threads/core_messages.ts";
import { type ClientCall, clientName } from "./client_call.ts";
import { PausableCall } from "./pausable_call.ts";
import {
  approvalIn,
  approvalQuestion,
  type Capabilities,
  type Question,
  ROOTS_QUESTION,
  rootsIn,
  showsForms,
} from "./questions.ts";

export const STATELESS_REVISION = "2026-07-28";

const META = {
  revision: "io.modelcontextprotocol/protocolVersion",
  client: "io.modelcontextprotocol/clientInfo",
  capabilities: "io.modelcontextprotocol/clientCapabilities",
};

export type InputRequired = {
  resultType: "input_required";
  inputRequests: Record<string, Question>;
  requestState?: string;
};

/** A call that has planned its change, and waits for the answer about that plan. */
interface OpenApproval extends Pick<ClientCall, "tool" | "args"> {
  running: PausableCall;
}

/** The revision that a request names. Those of a client that made a handshake name none. */
export function revisionOf({ meta }: ClientCall): unknown {
  return meta?.[META.revision];
}

/**
 * A call that needs approval stays paused here, under a random token that goes out as `requestState`. So an answer
 * reaches only the plan that was shown, and only once. Any other state is ignored, and its call is asked about anew.
 */
export class StatelessCalls {
  /** By token, oldest first. */
  readonly #open = new Map<unknown, OpenApproval>();
  #closed = false;

  constructor(private readonly session: Pick<Session, "call" | "roots">) {}

  async answer(call: ClientCall): Promise<CallReply | InputRequired> {
    const capabilities: Capabilities = Object(call.meta?.[META.capabilities]);
    const { approval, roots } = Object(call.inputResponses);
    const paused = approval === undefined ? undefined : this.#take(call);
    if (paused) return await this.#follow(call, paused, approvalIn(approval));
    // Nothing tells of a change of roots in this revision, so each call asks.
    if (capabilities.roots && this.session.roots.usesClientRoots) {
      if (roots === undefined) return { resultType: "input_required", inputRequests: { roots: ROOTS_QUESTION } };
      this.session.roots.askClient = () => Promise.try(rootsIn, roots);
      this.session.roots.refresh();
    }
    const client = clientName(call.meta?.[META.client]);
    const start = (caller: Caller): Promise<CallReply> =>
      this.session.call(call.tool, call.args, {
        ...caller,
        client,
        approve: (message) => showsForms(capabilities) ? caller.approve(message) : Promise.resolve("unavailable"),
      });
    return await this.#follow(call, new PausableCall(call, start));
  }

  /** Cancels the calls that wait for approval, and those that come to ask later. */
  close(): void {
    this.#closed = true;
    for (const token of this.#open.keys()) this.#drop(token);
  }

  #take({ requestState, tool, args }: ClientCall): PausableCall | undefined {
    const open = this.#open.get(requestState);
    if (open?.tool !== tool || !isDeepStrictEqual(open.args, args)) return undefined;
    this.#open.delete(requestState);
    return open.running;
  }

  async #follow(call: ClientCall, running: PausableCall, approval?: Approval): Promise<CallReply | InputRequired> {
    const stop = await running.runFor(call, approval);
    if ("reply" in stop) return stop.reply;
    const requestState = crypto.randomUUID();
    this.#open.set(requestState, { tool: call.tool, args: call.args, running });
    // A client does not say when it gives a question up, so the oldest make room.
    const [oldest] = this.#open.keys();
    if (this.#open.size > LIMITS.openApprovals.value) this.#drop(oldest);
    if (this.#closed || call.signal.aborted) this.#drop(requestState);
    return { resultType: "input_required", inputRequests: { approval: approvalQuestion(stop.question) }, requestState };
  }

  #drop(token: unknown): void {
    this.#open.get(token)?.running.cancel();
    this.#open.delete(token);
  }
}
