// Where a definition lies among the lines around it. Texts have LF line ends.
import { ToolError } from "../../base/errors.ts";
import { spanOfLines } from "../../text/edit/line_edits.ts";
import { indentAt } from "../../text/edit/reindent.ts";
import type { Edit } from "../../text/edit/splicer.ts";
import type { Range } from "../../text/matcher.ts";
import { lineEnd, lineStart } from "../../text/positions.ts";
import { languageOf } from "../languages.ts";
import type { Definition } from "./definition.ts";

const NOTHING_MORE = /^[\s;,]*((\/\/|#|--).*|\/\*.*\*\/\s*)?$/;

/** From its first character to its last. `sharesLines` says that other code is on its first or last line. */
export function spanOf({ offsets, startLine, endLine }: Definition, text: string): Range & { sharesLines: boolean } {
  const { start, end: outerEnd } = offsets ?? spanOfLines(text, startLine, endLine);
  const end = start + text.slice(start, outerEnd).trimEnd().length;
  const before = text.slice(lineStart(text, start), start);
  return { start, end, sharesLines: before.trim() !== "" || !NOTHING_MORE.test(text.slice(end, lineEnd(text, end))) };
}

/** Its whole lines, with the comment directly above. Throws VALIDATION if they hold other code too. */
export function linesWithComment(definition: Definition, text: string): Range {
  const { qualified, commentLine, startLine } = definition;
  const span = spanOf(definition, text);
  if (span.sharesLines) {
    throw new ToolError("VALIDATION", `${qualified} shares a line with other code.`, "Name the place by its text.");
  }
  const { start } = spanOfLines(text, commentLine ?? startLine, startLine);
  return { start, end: Math.min(text.length, lineEnd(text, span.end) + 1) };
}

interface Surroundings {
  /** Where the blank lines above start, and where those below end. */
  top: number;
  bottom: number;
  /** Whether it is the first or the last thing in its block. */
  isFirst: boolean;
  isLast: boolean;
}

function surroundings({ start, end }: Range, text: string): Surroundings {
  const above = text.slice(0, start).trimEnd().length;
  const below = text.length - text.slice(end).trimStart().length;
  const depth = indentAt(text, start).length;
  return {
    top: above === 0 ? 0 : lineEnd(text, above) + 1,
    bottom: below === text.length ? below : lineStart(text, below),
    isFirst: above === 0 || indentAt(text, above).length < depth,
    isLast: below === text.length || indentAt(text, below).length < depth,
  };
}

function countLineEnds(text: string): number {
  return text.split("\n").length - 1;
}

/** Takes it out with its comment. The wider of the gaps around it stays, or at the edge of a block, the outer one. */
export function removal(definition: Definition, text: string): Edit {
  const { start, end } = linesWithComment(definition, text);
  const { top, bottom, isFirst, isLast } = surroundings({ start, end }, text);
  const keepsLower = isLast ||
    (!isFirst && countLineEnds(text.slice(end, bottom)) > countLineEnds(text.slice(top, start)));
  return keepsLower ? { start: top, end, text: "" } : { start, end: bottom, text: "" };
}

/** How many blank lines should separate it from a new neighbour. */
export function gapBeside(definition: Definition, text: string, name: string): number {
  const { start, end } = linesWithComment(definition, text);
  const { top, bottom, isFirst, isLast } = surroundings({ start, end }, text);
  const gaps = [...isFirst ? [] : [text.slice(top, start)], ...isLast ? [] : [text.slice(end, bottom)]].map(
    countLineEnds,
  );
  if (gaps.length > 0) return Math.max(...gaps);
  return languageOf(name) === "python" && definition.depth === 0 ? 2 : 1;
}
