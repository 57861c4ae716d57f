// Why a document cannot be read. `readDocument` puts the file's name before each message.
import { ToolError } from "../../base/errors.ts";
import type { Limit } from "../../base/limits.ts";

export function damaged(why: string, cause?: unknown): ToolError {
  const hint = 'Open it in the program that made it and save it again. encoding:"base64" gives its own bytes.';
  return new ToolError("ENCODING", `The document is damaged: ${why}.`, hint, { reason: "damaged" }, { cause });
}

export function encrypted(): ToolError {
  const hint = "Ask the user for a copy that is saved without a password.";
  return new ToolError("ENCODING", "The document is encrypted, and needs a password.", hint, { reason: "encrypted" });
}

export function unsupported(what: string): ToolError {
  const hint = "Ask the user for a copy that is saved in a newer format.";
  return new ToolError("ENCODING", `The document is ${what}, which cannot be read.`, hint, { reason: "unsupported" });
}

export function pastLimit(what: string, limit: Limit, hint = "Ask the user for a smaller document."): ToolError {
  return new ToolError("TOO_LARGE", `${what} is over the limit of ${limit.text}.`, hint);
}
