// Gives a piece of code the indentation of the place where it lands.
import type { Range } from "../matcher.ts";
import { lineStart } from "../positions.ts";

/** The blanks that start the line of an offset. */
export function indentAt(text: string, offset: number): string {
  const start = lineStart(text, offset);
  let end = start;
  while (text[end] === " " || text[end] === "\t") end++;
  return text.slice(start, end);
}

/** One level of a text's indentation: a tab, or its commonest step in spaces. Undefined if no line is indented. */
export function indentUnit(text: string): string | undefined {
  const steps = new Map<string, number>();
  let previous = "";
  // A line that starts with a star is taken for the inside of a block comment.
  for (const [indent] of text.slice(0, 100_000).matchAll(/^[ \t]*(?=[^\s*])/gm)) {
    const step = indent.startsWith("\t") ? "\t" : indent.slice(previous.length);
    if (step && indent.length > previous.length) steps.set(step, (steps.get(step) ?? 0) + 1);
    previous = indent;
  }
  return [...steps].sort(([, a], [, b]) => b - a)[0]?.[0];
}

export interface Shift {
  /** The indent that the code was written at, and the one that it gets. */
  from: string;
  to: string;
  /** Set to turn one kind of level into another. */
  levels?: { from: string; to: string };
  /** Lines that start inside these ranges of the code stay as they are. */
  fixed?: readonly Range[];
}

/** Shifts every line but the first. Blank lines stay. */
export function shiftLines(code: string, { from, to, levels, fixed = [] }: Shift): string {
  return code.replace(/\n([ \t]*)(?![ \t\n])/g, (all, indent: string, offset: number) => {
    if (fixed.some(({ start, end }) => start <= offset && offset < end)) return all;
    if (indent.length < from.length) return `\n${to.slice(0, Math.max(0, to.length - from.length + indent.length))}`;
    const deeper = indent.slice(from.length);
    return `\n${to}${levels ? deeper.replaceAll(levels.from, levels.to) : deeper}`;
  });
}

/** Set only if one text uses tabs and the other spaces. Steps of different widths may be meant, for alignment. */
export function levelChange(sent: string, file: string): Shift["levels"] {
  const [from, to] = [indentUnit(sent), indentUnit(file)];
  return from && to && (from === "\t") !== (to === "\t") ? { from, to } : undefined;
}
