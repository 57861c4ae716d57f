// Fills in the replacement of a structural pattern.
import { indentAt, levelChange, shiftLines } from "../../text/edit/reindent.ts";
import type { Range } from "../../text/matcher.ts";

/** Its dollar signs, and its name. */
export const METAVARIABLE = /(\${1,3})([A-Z_][A-Z\d_]*)(?![a-z\w])/g;

type Writer = (matchStart: number, captured: (name: string) => Range | undefined) => string;

/** The names that a pattern captures or a replacement uses. A name that starts with `_` captures nothing. */
export function metavariables(code: string): string[] {
  return Array.from(code.matchAll(METAVARIABLE), ([, , name]) => name);
}

/** Writes the replacement for each match in `text`, indented as the match is. Lines inside `strings` do not move. */
export function rewrite(replacement: string, text: string, strings: readonly Range[]): Writer {
  const levels = levelChange(replacement, text);
  const ownStrings = Array.from(replacement.matchAll(/`[^`]*`|"""[^]*?"""/g), ({ 0: all, index }) => (
    { start: index, end: index + all.length }
  ));
  return (matchStart, captured) => {
    const indent = indentAt(text, matchStart);
    const template = shiftLines(replacement, { from: "", to: indent, levels, fixed: ownStrings });
    return template.replace(METAVARIABLE, (_all, _dollars, name: string, offset: number) => {
      const range = captured(name);
      if (!range) return "";
      const { start, end } = range;
      const to = template.lastIndexOf("\n", offset) < 0 ? indent : indentAt(template, offset);
      const fixed = strings.filter((string) => string.end > start && string.start < end)
        .map((string) => ({ start: string.start - start, end: string.end - start }));
      const from = indentAt(text, start);
      return from === to ? text.slice(start, end) : shiftLines(text.slice(start, end), { from, to, fixed });
    });
  };
}
