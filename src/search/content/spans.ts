// Matches that may span lines. They are found in a file's whole text, and then placed on its lines.
import { ToolError } from "../../base/errors.ts";
import type { OpenFile, Text } from "../../files/open_file.ts";
import { SIMPLER_REGEX } from "../../text/caller_regex.ts";
import { endingOf } from "../../text/line_endings.ts";
import { type Range, RegexMatcher } from "../../text/matcher.ts";
import { defineTask } from "../../threads/task.ts";
import type { LineBlock } from "./scanner.ts";

/** A match, by its offsets in its first line. */
export interface Span extends Range {
  /** How many further lines it covers. Absent in a search line by line. */
  moreLines?: number;
}

/** Finds the matches in a whole text with LF line ends, in the order of their starts. */
export type SpanFinder = (name: string, text: string) => Promise<Range[]>;

export const matchAcrossLines = defineTask({
  name: "match_across_lines",
  hint: SIMPLER_REGEX,
  size: ({ text }: { text: string; regex: RegExp; wholeWord: boolean }) => text.length,
  mayRunAway: true,
  place: () => "worker",
  run({ text, regex, wholeWord }, { shouldStop }): Range[] {
    const ranges: Range[] = [];
    let lineEnd = -1;
    try {
      for (const { start, end } of new RegexMatcher(regex, wholeWord).matches(text)) {
        // A line is one hit, so its further matches matter only if they leave it.
        if (start <= lineEnd && end <= lineEnd + 1) continue;
        if (shouldStop()) break;
        ranges.push({ start, end });
        lineEnd = text.indexOf("\n", start) >>> 0;
      }
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
      throw new ToolError("TIMEOUT", "The regex needs too much backtracking, and was stopped.", SIMPLER_REGEX);
    }
    return ranges;
  },
});

/** All of a file's lines, with the hits that `find` gives. */
export async function wholeFileBlock(file: OpenFile, content: Text, find: SpanFinder): Promise<LineBlock> {
  const { codec, encoding } = (file.small ? undefined : await file.reconsider(content, 0, file.size)) ?? content;
  const decoded = codec.decode(file.read(encoding.bomLength, file.size));
  const text = decoded.replace(endingOf(decoded) === "\r" ? /\r\n?/g : /\r\n/g, "\n");
  const ranges = await find(file.path.shown, text);
  const lines = ranges.length > 0 && text !== "" ? text.replace(/\n$/, "").split("\n") : [];
  return { firstLine: 1, lines, hits: spansByLine(lines, ranges) };
}

/** One hit for each line in which a match starts, by line index. It reaches as far as the longest of them. */
export function spansByLine(lines: readonly string[], ranges: readonly Range[]): Map<number, Span> {
  const hits = new Map<number, Span>();
  let [index, lineStart] = [0, 0];
  for (const { start, end } of ranges) {
    while (index < lines.length && lineStart + lines[index].length < start) lineStart += lines[index++].length + 1;
    if (index === lines.length) break;
    let moreLines = 0;
    for (let next = lineStart + lines[index].length + 1; next < end;) next += lines[index + ++moreLines].length + 1;
    const first = hits.get(index) ?? { start: start - lineStart, end: Math.min(end - lineStart, lines[index].length) };
    hits.set(index, { ...first, moreLines: Math.max(moreLines, first.moreLines ?? 0) });
  }
  return hits;
}
