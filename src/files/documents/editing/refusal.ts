import { ToolError } from "../../../base/errors.ts";

/** An edit that would break the document, or that the program which opens it would not keep. */
export function unsafe(why: string, hint = "Ask the user to make this change."): ToolError {
  return new ToolError("VALIDATION", `This cannot be edited safely: ${why}.`, hint);
}
