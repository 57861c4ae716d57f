export type LineEnding = "\n" | "\r\n" | "\r";

/** The one ending that a text uses. A lone CR ends a line only in a text without any LF. */
export function endingOf(text: string): LineEnding | "mixed" | undefined {
  if (!text.includes("\n")) return text.includes("\r") ? "\r" : undefined;
  if (!text.includes("\r\n")) return "\n";
  return /(?<!\r)\n/.test(text) ? "mixed" : "\r\n";
}

/** The ending of the last line that has one. */
export function lastEndingOf(text: string): LineEnding | undefined {
  const last = text.lastIndexOf("\n");
  if (last < 0) return text.endsWith("\r") ? "\r" : undefined;
  return text[last - 1] === "\r" ? "\r\n" : "\n";
}

/** Makes every LF and CRLF `ending`. */
export function withEnding(text: string, ending: LineEnding): string {
  // Plain patterns, because V8 replaces those without building a list of pieces.
  const plain = text.replace(/\r\n/g, "\n");
  return ending === "\n" ? plain : plain.replace(/\n/g, ending);
}

/** Adds an LF to each line of a text whose lines end in CR, for code that knows lines by LF. */
export function countableByLf(text: string): string {
  return endingOf(text) === "\r" ? text.replace(/\r/g, "\r\n") : text;
}
