/** Lines from 1, inclusive. Either end may lie outside the text. */
export interface LineRange {
  first: number;
  last: number;
}

/** The offsets of those lines of a view, with the last one's ending. */
export function spanOfLines(text: string, { first, last }: LineRange): { start: number; end: number } {
  const start = skipLines(text, 0, first - 1);
  return { start, end: last === Infinity ? text.length : skipLines(text, start, last - Math.max(first, 1) + 1) };
}

function skipLines(text: string, offset: number, count: number): number {
  for (; count > 0 && offset < text.length; count--) offset = text.indexOf("\n", offset) + 1 || text.length;
  return offset;
}

/** The number of line ends in a view, from `offset` on. */
export function countLineEnds(text: string, offset = 0): number {
  let count = 0;
  while ((offset = text.indexOf("\n", offset) + 1) > 0) count++;
  return count;
}

/** The same lines, counted from the start of a part of the file that begins on `firstLine`. */
export function linesFrom({ first, last }: LineRange, firstLine: number): LineRange {
  return { first: first - firstLine + 1, last: last - firstLine + 1 };
}
