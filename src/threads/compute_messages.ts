// What the core, a compute Worker and the main thread say to each other. Every value here survives structured cloning.

/** The keys of the table in core/compute_tasks.ts. */
export type TaskName =
  | "check_data"
  | "check_table"
  | "compare_texts"
  | "compile_search"
  | "create_document"
  | "credentials"
  | "dangerous_calls"
  | "data_keys"
  | "definitions"
  | "diff_versions"
  | "document_text"
  | "edit_column"
  | "edit_notebook"
  | "edit_office"
  | "first_error"
  | "fit_image"
  | "lint"
  | "match_across_lines"
  | "match_edits"
  | "match_globs"
  | "match_lines"
  | "match_structure"
  | "merge_versions"
  | "multiline_strings"
  | "page_pictures"
  | "place_patch"
  | "rename_by_regex"
  | "repeated_json_keys"
  | "reprint_script"
  | "roles"
  | "shell"
  | "specifiers"
  | "sql_definitions"
  | "sql_uses"
  | "survey_table"
  | "uses"
  | "whole_diff";

export interface TaskRequest {
  name: TaskName;
  input: unknown;
  limitMs: number;
  /** One number on shared memory. The core makes it 1 when it no longer wants the result. */
  abandoned: Int32Array;
}

/** `ms` is how long the task ran, without loading. One that was stopped has neither a value nor an error. */
export type TaskOutcome<Output = unknown> =
  & { ms: number }
  & (
    | { state: "done"; value: Output }
    | { state: "stopped" }
    /** It was stopped in the middle of a statement, so what it keeps between calls may be broken. */
    | { state: "interrupted" }
  );

/** What the core asks of a compute Worker, one task at a time. */
export interface ComputeService {
  run(request: TaskRequest): Promise<TaskOutcome>;
}

/** What a compute Worker asks of the core. */
export interface ComputeCaller {
  /** Calls one of the functions that the running task was given. */
  callBack(method: string, args: unknown[]): Promise<unknown>;
}

/** What the core asks of the main thread, which alone can start a Worker quickly. */
export interface ComputeHost {
  /** Starts a compute Worker that serves `port`. Settles only if it dies, and then with the reason. */
  runCompute(id: number, port: MessagePort): Promise<string>;
  stopCompute(id: number): Promise<void>;
}
