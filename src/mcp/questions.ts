// What the server asks a client, and how it reads the answers. Both are the same in every revision of the protocol.
import { log } from "../base/log.ts";
import type { Approval } from "../threads/core_messages.ts";

/** A file URL, or the absolute path that some clients send in its place. */
const LOCAL_ROOT = /^(file:\/|[/\\]|[a-z]:[/\\])/i;

export interface Question {
  method: string;
  params?: Record<string, unknown>;
}

/** The client's capabilities that decide what can be asked. */
export interface Capabilities {
  elicitation?: { form?: object; url?: object };
  roots?: object;
}

export const ROOTS_QUESTION: Question = { method: "roots/list" };

/** A client that names no kind of elicitation has forms. */
export function showsForms({ elicitation }: Capabilities = {}): boolean {
  return Boolean(elicitation && (elicitation.form || !elicitation.url));
}

/** The form has a required field, because some clients accept an empty form without showing it. */
export function approvalQuestion(message: string): Question {
  const properties = { approve: { type: "boolean", title: "Approve this change" } };
  const requestedSchema = { type: "object", properties, required: ["approve"] };
  return { method: "elicitation/create", params: { message, requestedSchema } };
}

/** Accepting without the field approves, for clients that show only the buttons. */
export function approvalIn(answer: unknown): Approval {
  const { action, content } = Object(answer);
  return action === "accept" && (content?.approve ?? true) === true ? "approved" : "denied";
}

/** The local folders in an answer. The SDK's own check would lose every root if one is not a file URL. */
export function rootsIn(answer: unknown): string[] {
  const { roots } = Object(answer);
  if (!Array.isArray(roots)) throw new Error("its answer has no list of roots");
  return roots.map((root) => String(root?.uri)).filter((uri) => {
    if (!LOCAL_ROOT.test(uri)) log("warn", `The client's root ${uri} is not a local folder, and is left out.`);
    return LOCAL_ROOT.test(uri);
  });
}
