const LONGEST_COMPARED = 100;

/** The candidates that `word` may be a slip for, likeliest first. Letter case and separators hardly count. */
export function nearest(word: string, candidates: Iterable<string>, limit = 1): string[] {
  const wanted = plain(word);
  const tolerance = Math.max(2, Math.floor(wanted.length / 3));
  const scored: [distance: number, candidate: string][] = [];
  for (const candidate of candidates) {
    const other = plain(candidate);
    const distance = Math.abs(other.length - wanted.length) > tolerance ? Infinity : editDistance(wanted, other);
    const [shorter, longer] = other.length < wanted.length ? [other, wanted] : [wanted, other];
    if (distance <= tolerance && distance < longer.length) scored.push([distance, candidate]);
    else if (shorter.length >= 3 && longer.includes(shorter)) scored.push([tolerance + longer.length, candidate]);
  }
  return scored.sort(([a], [b]) => a - b).slice(0, limit).map(([, candidate]) => candidate);
}

function plain(word: string): string {
  return word.slice(0, LONGEST_COMPARED).normalize().toLowerCase().replace(/[-_ ]/g, "");
}

function editDistance(a: string, b: string): number {
  let above = Array.from({ length: b.length + 1 }, (_, column) => column);
  for (let row = 0; row < a.length; row++) {
    const current = [row + 1];
    for (let column = 0; column < b.length; column++) {
      const substitution = above[column] + (a[row] === b[column] ? 0 : 1);
      current.push(Math.min(substitution, above[column + 1] + 1, current[column] + 1));
    }
    above = current;
  }
  return above[b.length];
}
