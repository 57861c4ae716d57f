import { diffArrays } from "diff";

/** The longest edit script to search for. The cost is about its square. */
const MOST_DIFFERENCES = 1000;

/** Pairs of an index in `before` and an index in `after` for the lines that stay, rising. */
export function keptLines(before: readonly string[], after: readonly string[]): [number, number][] {
  const shorter = Math.min(before.length, after.length);
  let head = 0;
  while (head < shorter && before[head] === after[head]) head++;
  let tail = 0;
  while (tail < shorter - head && before.at(-1 - tail) === after.at(-1 - tail)) tail++;

  const pairs: [number, number][] = [];
  const keep = (from: number, to: number, count: number): void => {
    for (let line = 0; line < count; line++) pairs.push([from + line, to + line]);
  };
  keep(0, 0, head);
  if (head + tail < shorter) {
    const middle = (lines: readonly string[]): string[] => lines.slice(head, lines.length - tail);
    let [from, to] = [head, head];
    for (const part of diffArrays(middle(before), middle(after), { maxEditLength: MOST_DIFFERENCES }) ?? []) {
      if (!part.added && !part.removed) keep(from, to, part.count);
      if (!part.added) from += part.count;
      if (!part.removed) to += part.count;
    }
  }
  keep(before.length - tail, after.length - tail, tail);
  return pairs;
}
