export type ErrorCode =
  | "VALIDATION"
  | "NOT_FOUND"
  | "EXISTS"
  | "NOT_A_FILE"
  | "NOT_ALLOWED"
  | "SECRET_DENIED"
  | "READONLY"
  | "ROOTS_EMPTY"
  | "NO_MATCH"
  | "AMBIGUOUS"
  | "OCC_MISMATCH"
  | "HASH_REQUIRED"
  | "REWRITE_BLOCKED"
  | "PATCH_FAILED"
  | "ENCODING"
  | "CONFLICT"
  | "LOCKED"
  | "BUDGET_EXCEEDED"
  | "APPROVAL_REQUIRED"
  | "APPROVAL_DENIED"
  | "TOO_LARGE"
  | "TIMEOUT"
  | "TOOL_UNAVAILABLE"
  | "IO"
  | "ROLLBACK_FAILED";

/**
 * A next step as data, so that each front end can word it. It holds arguments for the `backup` tool. Without an `action`
 * it means the same call again, with `force`.
 */
export interface NextStep {
  action?: "list" | "list_trash" | "info" | "revert";
  backup_id?: string;
  name?: string;
  force?: true;
}

/** A refusal that a caller can act on. Unless the code is ROLLBACK_FAILED, nothing changed. */
export class ToolError extends Error {
  /**
   * @param hint The caller's next step.
   * @param details More fields for the error object. They may override `retryable`.
   */
  constructor(
    readonly code: ErrorCode,
    message: string,
    readonly hint: string,
    readonly details: Readonly<{ next?: NextStep[] } & Record<string, unknown>> = {},
  ) {
    super(message);
  }

  /** The same error, saying which of several things it is about. */
  about(subject: string, details: Record<string, unknown> = {}): ToolError {
    return new ToolError(this.code, `${subject}: ${this.message}`, this.hint, { ...this.details, ...details });
  }

  toJSON(): Record<string, unknown> {
    const { code, message, hint, details } = this;
    return { code, message, hint, retryable: code === "LOCKED", ...details };
  }
}

export function cancelled(): ToolError {
  return new ToolError("TIMEOUT", "The call was cancelled.", "Send it again if needed.");
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The server cannot start as asked. Its message is one line for the person who started it. */
export class StartError extends Error {}
