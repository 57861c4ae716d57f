// Lines of a text whose lines end in LF, found by offset so that a huge text is never split.

export function lineStart(text: string, offset: number): number {
  return offset === 0 ? 0 : text.lastIndexOf("\n", offset - 1) + 1;
}

/** The offset of the line's LF, or the text's length if it has none. */
export function lineEnd(text: string, offset: number): number {
  const end = text.indexOf("\n", offset);
  return end < 0 ? text.length : end;
}

/** The start of the line that is `count` lines above the one holding `offset`, if there is one. */
export function startOfLineAbove(text: string, offset: number, count: number): number | undefined {
  let start = lineStart(text, offset);
  for (let left = count; left > 0; left--) {
    if (start === 0) return undefined;
    start = lineStart(text, start - 1);
  }
  return start;
}

/** The lines from `start` on, without their LF. */
export function* linesFrom(text: string, start: number): Generator<string> {
  while (start < text.length) {
    const end = lineEnd(text, start);
    yield text.slice(start, end);
    start = end + 1;
  }
}

/** The line, counted from 1, of each of some rising offsets. */
export function lineNumbersAt(text: string, offsets: readonly number[]): number[] {
  let line = 1;
  let end = lineEnd(text, 0);
  return offsets.map((offset) => {
    for (; end < offset; line++) end = lineEnd(text, end + 1);
    return line;
  });
}
