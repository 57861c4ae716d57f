// Reads the arguments of an edit by pattern that `start_line` or `end_line` confines.
import { ToolError } from "../base/errors.ts";
import { escapeRegex } from "../text/caller_regex.ts";
import type { EditRequest } from "../text/edit/edit_request.ts";
import type { RegexRequest } from "../text/edit/regex_replace.ts";
import type { LineRange } from "../text/edit/within_lines.ts";
import type { EditArguments } from "./edit_input.ts";
import { editRequest } from "./edit_modes.ts";

type Arguments = Partial<EditArguments>;

export function isConfined({ start_line, end_line, mode, pattern, patterns, regex }: Arguments): boolean {
  const isByPattern = pattern || patterns?.length || regex || mode === "regex" || mode === "search_replace";
  return Boolean((start_line || end_line) && isByPattern && !mode?.endsWith("_range"));
}

export function confinedRequest(args: Arguments): EditRequest {
  const { first = 1, last = Infinity } = linesOf(args);
  const request = asRegex(editRequest({ ...args, start_line: undefined, end_line: undefined }));
  if (request) return { kind: "regex", ...request, lines: { first, last } };
  const hint = "Use them with pattern or regex, or leave them out.";
  throw new ToolError("VALIDATION", "start_line and end_line cannot confine this kind of edit.", hint);
}

/** Undefined unless the request replaces one text or regex. */
export function asRegex(request: EditRequest): RegexRequest | undefined {
  if (request.kind === "regex") return request;
  if (request.kind !== "replace") return undefined;
  const { kind: _, oldText, newText, ...options } = request;
  return {
    ...options,
    literal: true,
    rules: [{ pattern: escapeRegex(oldText.replaceAll("\r\n", "\n")), replacement: newText.split("$").join("$$") }],
  };
}

export function linesOf({ start_line, end_line }: Arguments): Partial<LineRange> {
  const [first, last] = [start_line || undefined, end_line || undefined];
  if ((first ?? 1) >= 1 && (last ?? Infinity) >= (first ?? 1)) return { first, last };
  throw new ToolError("VALIDATION", "That is not a range of lines.", "Lines count from 1, and end_line is the last.");
}
