/** How much of a diff a result can show. */
export interface ExcerptSize {
  /** The characters in all. */
  room: number;
  /** A longer line may be clipped to this many characters. */
  width: number;
}

/** The first lines of a diff: all that could be shown, and one more. No line is much longer than the room. */
export function excerpt(lines: Iterable<string>, { room, width }: ExcerptSize): string[] {
  const taken: string[] = [];
  let used = 0;
  for (const line of lines) {
    taken.push(line.slice(0, Math.max(room, width) + 2));
    if (used > room) break;
    used += Math.min(line.length, width) + 1;
  }
  return taken;
}
