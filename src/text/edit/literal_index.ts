// Finds many literal texts at once (Rabin-Karp), so that the time does not grow with their number.

/** A pass costs about as much as this many plain searches. */
const FEWEST_NEEDLES = 32;
/** A needle with more matches is left to a plain search, which keeps the index small. */
const MOST_STARTS = 100;
const BASE = 0x01000193;
const FILTER_BITS = 20;

/** The offsets of each needle in `text`, rising, overlaps included. A needle that is left out needs a plain search. */
export function indexLiterals(text: string, needles: readonly string[]): Map<string, number[]> {
  const index = new Map<string, number[]>();
  const distinct = [...new Set(needles)].filter((needle) => needle !== "");
  // One pass serves all the needles whose length lies between two powers of two.
  for (const [width, group] of Map.groupBy(distinct, (needle) => 2 ** Math.floor(Math.log2(needle.length)))) {
    if (group.length < FEWEST_NEEDLES) continue;
    for (const needle of group) index.set(needle, []);
    scan(text, group, width, (at, length) => {
      const candidate = text.slice(at, at + length);
      const starts = candidate.length === length ? index.get(candidate) : undefined;
      if (starts && starts.push(at) > MOST_STARTS) index.delete(candidate);
    });
  }
  return index;
}

/** Reports each place where the next `width` characters hash as a needle's first do, with that needle's length. */
function scan(text: string, needles: string[], width: number, report: (at: number, length: number) => void): void {
  const lengthsByHash = new Map<number, Set<number>>();
  const filter = new Uint8Array(2 ** FILTER_BITS);
  const slotOf = (hash: number): number => Math.imul(hash, BASE) >>> (32 - FILTER_BITS);
  for (const needle of needles) {
    const hash = hashOfStart(needle, width);
    lengthsByHash.set(hash, (lengthsByHash.get(hash) ?? new Set<number>()).add(needle.length));
    filter[slotOf(hash)] = 1;
  }
  let leavingWeight = 1;
  for (let count = 0; count < width; count++) leavingWeight = Math.imul(leavingWeight, BASE);
  let hash = hashOfStart(text, width);
  for (let at = 0; at + width <= text.length; at++) {
    if (filter[slotOf(hash)]) { for (const length of lengthsByHash.get(hash) ?? []) report(at, length); }
    hash = (Math.imul(hash, BASE) + text.charCodeAt(at + width) - Math.imul(text.charCodeAt(at), leavingWeight)) | 0;
  }
}

function hashOfStart(text: string, width: number): number {
  let hash = 0;
  for (let at = 0; at < width; at++) hash = (Math.imul(hash, BASE) + text.charCodeAt(at)) | 0;
  return hash;
}
