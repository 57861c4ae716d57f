// Reads one hunk, in either dialect.
import type { Hunk, HunkLine } from "./model.ts";

const RANGES = /^@@+ *-(\d+)(?:,(\d+))? +\+\d+(?:,(\d+))?/;
/** A header with no more than dots or placeholders, such as `@@ ... @@` or `@@ -x,y +x,y @@`. */
const PLACEHOLDER = /^([.…]*|-\S* \+\S*)$/;

/** How many old and new lines a header announces. */
export function countsOf(header: string): { old: number; next: number } | undefined {
  const ranges = RANGES.exec(header);
  return ranges ? { old: Number(ranges[2] ?? 1), next: Number(ranges[3] ?? 1) } : undefined;
}

/** `\ No newline at end of file`, which some programs translate. */
export function isNewlineNote(line: string): boolean {
  return line.startsWith("\\ ");
}

/** The index after the `@@` lines that open a hunk at `start`. */
export function endOfHeaders(lines: readonly string[], start: number): number {
  let end = start;
  while (lines[end]?.startsWith("@@")) if (RANGES.test(lines[end++])) break;
  return end;
}

export function withoutTrailingEmpty(body: readonly string[]): string[] {
  return body.slice(0, body.findLastIndex((line) => line !== "") + 1);
}

/** A line of `body` that has no mark is context that lost its space. */
export function readHunk(headers: readonly string[], body: readonly string[]): Hunk {
  const lines: HunkLine[] = [];
  let [oldIsOpen, newIsOpen] = [false, false];
  for (const line of body) {
    const mark = line[0];
    if (isNewlineNote(line) && lines.length > 0) {
      oldIsOpen ||= lines.at(-1)!.mark !== "+";
      newIsOpen ||= lines.at(-1)!.mark !== "-";
    } else if (mark === " " || mark === "-" || mark === "+") lines.push({ mark, text: line.slice(1) });
    else lines.push({ mark: " ", text: line });
  }
  const ranges = RANGES.exec(headers.at(-1) ?? "");
  return {
    lines,
    // An empty range names the line above it.
    stated: ranges ? Math.max(0, Number(ranges[1]) - (ranges[2] === "0" ? 0 : 1)) : undefined,
    anchors: headers.filter((header) => !RANGES.test(header))
      .map((header) => header.replace(/^@@+|@@\s*$/g, "").trim()).filter((anchor) => !PLACEHOLDER.test(anchor)),
    atEnd: oldIsOpen || newIsOpen,
    finalNewline: oldIsOpen === newIsOpen ? undefined : oldIsOpen,
  };
}
