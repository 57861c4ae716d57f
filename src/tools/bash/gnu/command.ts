import type { ExecResult } from "just-bash/browser";
import { ToolError } from "../../../base/errors.ts";

/** One call of a command. */
export interface Invocation {
  name: string;
  args: string[];
  /** Runs the interpreter's own command. */
  run(args: string[]): Promise<ExecResult>;
  /** Undefined if nothing is at the path. */
  isFolder(path: string): Promise<boolean | undefined>;
}

export type Wrapper = (invocation: Invocation) => Promise<ExecResult>;

/** An error that ends the whole script, because in a pipeline a failed command would pass for empty output. */
export function unsupported(what: string, hint: string): ToolError {
  return new ToolError("VALIDATION", `This shell does not support ${what}.`, hint);
}
