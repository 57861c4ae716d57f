/** What each code means. `deno task docs` writes docs/reference/errors.md from this. */
export const ERROR_MEANINGS = {
  VALIDATION: "An argument is missing, unknown or invalid.",
  NOT_FOUND: "The path, symbol, change or other thing that was named does not exist.",
  EXISTS: "The call would replace something that is already there.",
  NOT_A_FILE: "The path is the wrong kind of thing, such as a folder, a pipe or a device.",
  NOT_ALLOWED: "The path is outside the roots, or a rule or flag forbids the call.",
  SECRET_DENIED: "The file is named like a secret. `--allow-secret` opens it.",
  READONLY: "The call would change something that the server may only read.",
  ROOTS_EMPTY: "The server has no folder to work in.",
  NO_MATCH: "The text to replace was not found.",
  AMBIGUOUS: "What was asked for matches more than one place.",
  OCC_MISMATCH: "The file no longer has the `expected_hash`, so it has changed since it was read.",
  HASH_REQUIRED: "Another program changed the file, and `--auto-occ=block` requires a new read first.",
  REWRITE_BLOCKED:
    "The new text would damage the file: it repeats most of it, holds the marks of a read, or replaces a binary document.",
  PATCH_FAILED: "The patch does not fit the files.",
  ENCODING: "The file is not text, or its encoding cannot hold the new text.",
  CONFLICT: "The call would overwrite someone else's work, or things changed while it was under way.",
  LOCKED: "Another program or server is holding the file or folder. Try again later.",
  BUDGET_EXCEEDED: "The server has made as many changes as `--mutation-budget` allows.",
  APPROVAL_REQUIRED: "The change needs the user's approval, and the client cannot ask for it.",
  APPROVAL_DENIED: "The user did not approve the change.",
  TOO_LARGE: "The input or the work is over a size limit.",
  TIMEOUT: "The call ran out of time.",
  CANCELLED: "The client cancelled the call, or the server was told to stop.",
  TOOL_UNAVAILABLE: "The server does not offer that tool, or a program that the tool needs is missing.",
  IO: "The disk, the store, another program or a remote service failed.",
  ROLLBACK_FAILED: "A change failed, and not all of it could be put back. The error names the files.",
  INTERNAL: "A bug in fencefs. The stack trace is in the server's log, on stderr.",
} as const;

export type ErrorCode = keyof typeof ERROR_MEANINGS;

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

export interface ErrorDetails extends Record<string, unknown> {
  next?: NextStep[];
  /** More sentences for the hint, by the parameter that each names. A tool gets only those whose parameters it takes. */
  offers?: Record<string, string>;
}

/** A refusal that a caller can act on. Unless the code is ROLLBACK_FAILED, nothing changed. */
export class ToolError extends Error {
  /**
   * @param hint The caller's next step.
   * @param details More fields for the error object. They may override `retryable`.
   * @param options Its `cause` is for the log. No caller sees it.
   */
  constructor(
    readonly code: ErrorCode,
    message: string,
    readonly hint: string,
    readonly details: Readonly<ErrorDetails> = {},
    options?: ErrorOptions,
  ) {
    super(message, options);
  }

  /** The same error, saying which of several things it is about. */
  about(subject: string, details: Record<string, unknown> = {}): ToolError {
    const message = `${subject}: ${this.message}`;
    return new ToolError(this.code, message, this.hint, { ...this.details, ...details }, { cause: this });
  }

  toJSON(): Record<string, unknown> {
    const { code, message, hint, details } = this;
    return { code, message, hint, retryable: code === "LOCKED", ...details };
  }
}

export function cancelled(): ToolError {
  return new ToolError("CANCELLED", "The call was cancelled.", "Send it again if needed.");
}

/** Whether the whole call must stop, even where it would note one file's failure and go on to the next. */
export function stopsTheCall({ code, details }: ToolError): boolean {
  return code === "TIMEOUT" || code === "CANCELLED" || (code === "IO" && details.retryable === true);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The server cannot start as asked. Its message is one line for the person who started it. */
export class StartError extends Error {}
