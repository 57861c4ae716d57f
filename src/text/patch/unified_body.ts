// Finds where a hunk of a unified diff ends, when its counts may be wrong and its lines may look like headers.
import { isDirective } from "./envelope.ts";
import { countsOf, isNewlineNote, withoutTrailingEmpty } from "./hunk.ts";

export const COMMIT_START = /^(From|commit) [0-9a-f]{40}/;
export const FENCE = /^(`{3,}|~{3,})/;
/** A line that reports a change without giving its content. */
export const UNSPELLED =
  /^(GIT binary patch$|(Binary files|Files|Symbolic links) .* differ$|Only in .*: |Submodule \S+ (\w+\.\.|contains))/;
const NEXT_PART = /^(@@|diff -|Index: \S)/;

export interface Surroundings {
  /** Each file has a `diff --git` line, so a `---` line alone starts none. */
  isGit: boolean;
  isMail: boolean;
  isFenced: boolean;
}

export function isNamePair(lines: readonly string[], at: number): boolean {
  return lines[at].startsWith("--- ") && lines[at + 1]?.startsWith("+++ ");
}

export function startsFile(lines: readonly string[], at: number): boolean {
  return isNamePair(lines, at) && lines[at + 2]?.startsWith("@@");
}

/** Whether a line ends a hunk whatever the counts say. */
function interrupts(lines: readonly string[], at: number, { isFenced }: Surroundings): boolean {
  const line = lines[at];
  if (FENCE.test(line)) return isFenced && !/^[ +-]/.test(lines[at + 1] ?? "");
  return NEXT_PART.test(line) || COMMIT_START.test(line) || UNSPELLED.test(line) || isDirective(line);
}

/** The index after the lines that the header counts, if just that many are there. */
function countedEnd(lines: readonly string[], start: number, around: Surroundings): number | undefined {
  const left = countsOf(lines[start - 1]);
  if (!left) return undefined;
  let at = start;
  for (; left.old > 0 || left.next > 0; at++) {
    if (at >= lines.length || interrupts(lines, at, around)) return undefined;
    if (!around.isGit && startsFile(lines, at)) return undefined;
    if (isNewlineNote(lines[at])) continue;
    if (lines[at][0] !== "+") left.old--;
    if (lines[at][0] !== "-") left.next--;
  }
  return left.old === 0 && left.next === 0 ? at : undefined;
}

/** The lines of the hunk whose header is just above `start`, and the index at which to read on. */
export function hunkBody(
  lines: readonly string[],
  start: number,
  around: Surroundings,
): { body: string[]; end: number } {
  const counted = countedEnd(lines, start, around);
  const isSignature = (at: number): boolean =>
    lines[at] === "-- " && around.isMail && (counted !== undefined || /^\d+\.\d/.test(lines[at + 1] ?? ""));
  let end = counted ?? start;
  while (end < lines.length && !interrupts(lines, end, around) && !startsFile(lines, end) && !isSignature(end)) end++;

  // Every marked line counts, even beyond the counts. Unmarked lines after the last one may be prose.
  let last = end;
  while (last > (counted ?? start) && !/^[ +-]/.test(lines[last - 1]) && !isNewlineNote(lines[last - 1])) last--;
  if (last !== counted) { while (last < end && lines[last] !== "") last++; }
  return { body: withoutTrailingEmpty(lines.slice(start, last)), end };
}
