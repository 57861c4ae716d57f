// What the tools that take `path` or `paths` have in common.
import { type ErrorCode, ToolError } from "../base/errors.ts";
import type { Settings } from "../base/settings.ts";
import { printable } from "../base/wording.ts";
import { toToolError } from "../disk/failure.ts";
import { clipChars, jsonSize } from "../text/clip.ts";

/** These would be the same for every path, so they fail the call. */
const OF_THE_CALL: readonly ErrorCode[] = ["ROOTS_EMPTY", "TIMEOUT", "CANCELLED"];
const LONGEST_SENTENCE = 300;
/** Room for `status`, the paging fields and the notice. */
const PAGING_BYTES = 170;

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
  if (OF_THE_CALL.includes(failure.code)) throw failure;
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
 * How a result tells of the paths after the first `done`, and the `bytes` which that takes. The continuation repeats
 * them if they are few, and otherwise gives their place in the list.
 */
export function leftOver(
  inputs: readonly string[],
  done: number,
  settings: Settings,
): { fields: Record<string, unknown>; notice: string[]; bytes: number } {
  const count = inputs.length - done;
  if (count === 0) return { fields: {}, notice: [], bytes: PAGING_BYTES };
  const room = settings.maxResponseSize / 8;
  const paths = count < room / 4 ? inputs.slice(done) : undefined;
  const continuation = paths && jsonSize(paths) <= room ? { paths } : { next_index: done };
  return {
    fields: { truncated: true, hidden_count: count, continuation },
    notice: [`[truncated: call again with the last ${count} paths, from index ${done} on]`],
    bytes: PAGING_BYTES + jsonSize(continuation),
  };
}
