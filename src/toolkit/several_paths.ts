// What the tools that take `path` or `paths` have in common.
import { type ErrorCode, ToolError } from "../base/errors.ts";
import type { Settings } from "../base/settings.ts";
import { printable } from "../base/wording.ts";
import { toToolError } from "../disk/failure.ts";
import { clipChars, jsonSize } from "../text/clip.ts";
import type { PagingFields } from "./output.ts";
import { resultBudget } from "./page.ts";

/** These would be the same for every path, so they fail the call. */
const FATAL_CODES: readonly ErrorCode[] = ["ROOTS_EMPTY", "TIMEOUT", "CANCELLED"];
const LONGEST_SENTENCE = 300;

export interface Failure {
  path: string;
  error: { code: ErrorCode; message: string; hint: string };
}

/** Both arguments as one list; undefined if only `path` was given, or neither. */
export function listedPaths({ path, paths }: { path?: string; paths?: string[] }): string[] | undefined {
  if (!paths?.length) return undefined;
  return path && !paths.includes(path) ? [path, ...paths] : paths;
}

export function noPath(): ToolError {
  return new ToolError("VALIDATION", "No file was named.", "Give path, or a list in paths.");
}

/** One path's error as a part of the result. */
export function failureOf(path: string, error: unknown): Failure {
  const failure = toToolError(error);
  if (FATAL_CODES.includes(failure.code)) throw failure;
  const short = (text: string): string => clipChars(text, LONGEST_SENTENCE);
  return {
    path: short(path),
    error: { code: failure.code, message: short(failure.message), hint: short(failure.hint) },
  };
}

export function failureLine({ path, error }: Failure): string {
  return `${printable(path)}: ${error.code}. ${error.message} ${error.hint}`;
}

/**
 * The paging fields for the paths after the first `done`, and the budget that is left beside them. The continuation
 * repeats those paths if they are few, and otherwise gives their place in the list.
 */
export function remainingPaths(
  inputs: readonly string[],
  done: number,
  settings: Settings,
): { fields: PagingFields; budget: number } {
  const count = inputs.length - done;
  if (count === 0) return { fields: {}, budget: resultBudget(settings) };
  const maxBytes = settings.maxResponseSize / 8;
  const paths = count < maxBytes / 4 ? inputs.slice(done) : undefined;
  const continuation = paths && jsonSize(paths) <= maxBytes ? { paths } : { next_index: done };
  return {
    fields: { truncated: true, hidden_count: count, continuation },
    budget: resultBudget(settings, continuation),
  };
}

/** The text form of those fields: one line, or none if no path remains. */
export function remainingNotice({ files, hidden_count }: PagingFields & { files: unknown[] }): string[] {
  return hidden_count
    ? [`[truncated: call again with the last ${hidden_count} paths, from index ${files.length} on]`]
    : [];
}
