const NAMED_AT_MOST = 10;

/** Lists `named`, and counts the rest of `total`. */
export function andMore(named: readonly string[], total: number): string {
  return named.join(", ") + (total > named.length ? ` and ${total - named.length} more` : "");
}

/** One sentence that names the first few items and counts the rest, or no sentence if there are none. */
export function namedList(lead: string, items: readonly string[]): string[] {
  return items.length === 0 ? [] : [`${lead}: ${andMore(items.slice(0, NAMED_AT_MOST), items.length)}.`];
}
