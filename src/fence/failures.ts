// The ways in which a call fails outside the core.
import { messageOf, ToolError } from "../base/errors.ts";
import { LIMITS } from "../base/limits.ts";
import type { CallReply } from "../threads/core_messages.ts";

/** Undefined if the arguments are shallow enough to send. */
export function nestedTooDeeply(args: object): CallReply | undefined {
  if (!nestsDeeperThan(LIMITS.argumentDepth.value, args)) return undefined;
  const message = `The arguments are nested more than ${LIMITS.argumentDepth.text} deep.`;
  const hint = "Send a file's content as a string. help shows each tool's parameters.";
  return replyOf(new ToolError("VALIDATION", message, hint));
}

export function notStarted(reason: unknown): CallReply {
  const hint = "Nothing changed. Send the call again; if it keeps failing, restart the server.";
  return replyOf(new ToolError("IO", `The call was not started: ${messageOf(reason)}`, hint));
}

export function coreDied(reason: unknown): CallReply {
  const message = `The server's core stopped during this call (${messageOf(reason).split("\n")[0]}). ` +
    "A change that it was making is either completed or rolled back.";
  const hint = 'The next call starts a new core. Before repeating a change, look for it with backup action "list".';
  return replyOf(new ToolError("IO", message, hint));
}

export function approvalExpired(): ToolError {
  const message = "The roots or the store changed before this change was approved, so it was not made.";
  return new ToolError("CONFLICT", message, "Send the call again, and it will be asked anew.", { retryable: true });
}

function nestsDeeperThan(levels: number, value: unknown): boolean {
  if (typeof value !== "object" || value === null) return false;
  return levels === 0 || Object.values(value).some((inner) => nestsDeeperThan(levels - 1, inner));
}

export function replyOf(error: ToolError): CallReply {
  return { content: [{ type: "text", text: JSON.stringify({ status: "error", error }) }], isError: true };
}
