// The parsed form of a patch, for both dialects.
import { ToolError } from "../../base/errors.ts";

export interface HunkLine {
  mark: " " | "-" | "+";
  /** Without its LF. A CR stays. */
  text: string;
}

export interface Hunk {
  lines: HunkLine[];
  /** The line where the header says that the old lines start, from 0. */
  stated?: number;
  /** Lines to find first, each below the one before. */
  anchors: string[];
  /** It must reach the end of the file. */
  atEnd: boolean;
  /** Set only if the hunk adds or removes the file's last line ending. */
  finalNewline?: boolean;
}

export interface FilePatch {
  action: "update" | "create" | "delete" | "rename" | "copy";
  /** What the header may mean by the file that it reads or creates. Empty for hunks without a header. */
  names: string[];
  /** Where a rename or a copy goes. */
  to?: string;
  hunks: Hunk[];
  isLink?: boolean;
  /** Set only if the patch states a new mode. */
  executable?: boolean;
  /** A deletion that does not quote the content. */
  unquoted?: boolean;
  /** Patches with one number describe the same old tree. A higher number builds on their result. */
  commit: number;
}

export function patchFailed(message: string, hint: string, details?: Record<string, unknown>): ToolError {
  return new ToolError("PATCH_FAILED", message, hint, details);
}

/** An error about the line of the patch at `index`. */
export function badLine(lines: readonly string[], index: number, problem: string, hint: string): ToolError {
  const quoted = JSON.stringify(lines[index].slice(0, 120).toWellFormed());
  return patchFailed(`Line ${index + 1} of the patch, ${quoted}, ${problem}.`, hint);
}

export function oldLines(hunk: Hunk): string[] {
  return hunk.lines.filter(({ mark }) => mark !== "+").map(({ text }) => text);
}

export function newLines(hunk: Hunk): string[] {
  return hunk.lines.filter(({ mark }) => mark !== "-").map(({ text }) => text);
}
